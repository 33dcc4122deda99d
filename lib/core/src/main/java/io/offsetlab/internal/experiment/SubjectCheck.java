package io.offsetlab.internal.experiment;

import io.offsetlab.LabException;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spots a loop or program that is not doing what the experiment assumes, and says what to change.
 */
final class SubjectCheck {
  /** A program may start its consumers one by one, so its first need not be the run's. */
  private static final Duration OTHER_CONSUMERS = Duration.ofSeconds(8);

  private final Arena arena;
  private final Crew crew;
  private final Subject subject;
  private final String topic;
  private boolean reading;
  private boolean fetched;
  private boolean handled;
  private @Nullable Duration firstSubscription;

  SubjectCheck(Arena arena, Crew crew, Subject subject) {
    this.arena = arena;
    this.crew = crew;
    this.subject = subject;
    this.topic = arena.topic().name();
  }

  void take(Life life, Event event) {
    switch (event.kind()) {
      case REFUSED -> throw failure(life, event.text());
      case FETCH -> fetched = true;
      case EFFECT, UNTRACED -> handled = true;
      case SUBSCRIBE, POLL -> {
        reading |= life.polled && life.readers(topic).findAny().isPresent();
        if (event.is(Kind.SUBSCRIBE) && firstSubscription == null) {
          firstSubscription = crew.now();
        }
      }
      default -> {}
    }
  }

  /** Throws if the subject has settled on another topic or group. */
  void whileRunning() {
    Duration wait = subject instanceof Subject.Watched ? OTHER_CONSUMERS : Duration.ofSeconds(1);
    for (Life life : crew.alive()) {
      if (subject instanceof Subject.Watched) {
        checkGroup(life);
      }
      if (!reading
          && firstSubscription != null
          && life.polled
          && crew.now().minus(firstSubscription).compareTo(wait) > 0) {
        throw neverRead(life);
      }
    }
  }

  private void checkGroup(Life life) {
    String group = arena.group().name();
    life.readers(topic)
        .map(client -> client.settings.getOrDefault("group.id", ""))
        .filter(found -> !found.equals(group))
        .findFirst()
        .ifPresent(
            found -> {
              throw failure(
                  life,
                  found.isEmpty()
                      ? "The program reads "
                          + topic
                          + " with no group.id, so it has no commits for the lab to follow."
                      : "The program reads "
                          + topic
                          + " in group \""
                          + found
                          + "\", but the experiment's group is \""
                          + group
                          + "\". Use .group(\""
                          + found
                          + "\").");
            });
  }

  /** Throws if a process has ended, or the run has, before the topic was ever polled. */
  void afterEnd(Life life) {
    if (!reading) {
      throw neverRead(life);
    }
  }

  /** Throws if a program fetched records and its handler never ran. */
  void afterRun(Life last) {
    if (subject instanceof Subject.Watched watched && fetched && !handled) {
      throw failure(
          last,
          "The program fetched records, but its handler "
              + watched.program().handler()
              + " was never called. Check the class's full name, and name the method that performs"
              + " the effect. If the records cannot be parsed, supply real ones with"
              + " .records(list).");
    }
  }

  private LabException neverRead(Life life) {
    List<String> topics =
        life.clients.values().stream()
            .flatMap(client -> client.topics.stream())
            .distinct()
            .sorted()
            .toList();
    boolean loop = subject instanceof Subject.Loop;
    String ended =
        life.fate.isEmpty() || life.fate.contains("by the lab")
            ? ""
            : " Its process " + life.fate + ".";
    if (!topics.isEmpty() && !topics.contains(topic)) {
      String advice =
          loop ? "Subscribe to work.topic()." : "Use .topic(\"" + topics.get(0) + "\").";
      return failure(
          life,
          "The "
              + subject.noun()
              + " reads "
              + String.join(", ", topics)
              + ", but the experiment's topic is "
              + topic
              + ". "
              + advice);
    }
    if (!loop) {
      return failure(
          life,
          "The program never polled topic "
              + topic
              + "."
              + ended
              + " Check that it starts on its own, and that its kafka-clients is not shaded.");
    }
    if (life.polled) {
      return failure(
          life,
          "The loop never subscribed. Call consumer.subscribe(List.of(work.topic())) before"
              + " poll().");
    }
    boolean threw = life.fate.contains("exception");
    return failure(
        life,
        threw
            ? "The loop threw before it first polled:"
            : "The loop never polled."
                + ended
                + " Subscribe, then call consumer.poll(...) while work.running().");
  }

  private LabException failure(Life life, String message) {
    return new LabException(message + crew.lastOutput(life));
  }
}
