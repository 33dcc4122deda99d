package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.verdict.Commits.Commit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds why records were processed a second time. */
final class RepeatCauses {
  private final History history;
  private final Commits commits;

  RepeatCauses(History history, Commits commits) {
    this.history = history;
    this.commits = commits;
  }

  /** Explains a range whose second effects all came from {@code process}. */
  String explain(Range range, int process) {
    long offset = range.first();
    List<Event> deliveries =
        history
            .of(Kind.FETCH, range.partition())
            .filter(fetch -> fetch.offset() <= offset && offset < fetch.end())
            .toList();
    Optional<Event> again =
        deliveries.stream().skip(1).filter(fetch -> fetch.process() == process).findFirst();
    if (again.isEmpty()) {
      boolean shared = deliveries.stream().anyMatch(fetch -> fetch.process() != process);
      return shared
          ? "Process "
              + process
              + " was still working on them after its partition had gone to another member, which"
              + " was given them too."
          : "Process " + process + " handled them twice, although they were delivered once.";
    }
    Event earlier = deliveries.get(deliveries.indexOf(again.get()) - 1);
    long time = again.get().time();
    Optional<Event> seek =
        between(Kind.SEEK, earlier.time(), time)
            .filter(event -> event.process() == process && event.partition() == range.partition())
            .reduce((a, b) -> b);
    if (seek.isPresent()) {
      return "Process "
          + process
          + " went back to offset "
          + again.get().offset()
          + " with "
          + seek.get().text()
          + " "
          + commits.when(seek.get().time())
          + ".";
    }
    String redelivery =
        process == earlier.process()
            ? ", so it was given them again."
            : ", so process " + process + " was given them again.";
    Optional<Commit> commit =
        commits.of(range.partition()).filter(each -> each.time() <= time).reduce((a, b) -> b);
    if (commit.isPresent() && commit.get().offset() < 0) {
      return "The group's commit was deleted "
          + commits.when(commit.get().time())
          + ", so auto.offset.reset="
          + history.setup().resetPolicy()
          + " sent process "
          + process
          + " back to them.";
    }
    if (commit.isPresent() && commit.get().offset() < commit.get().previous()) {
      return commits.describeBackwards(commit.get()) + redelivery;
    }
    if (commit.isPresent() && commit.get().offset() > offset) {
      return "Process "
          + process
          + " started before the commit of "
          + commit.get().offset()
          + " "
          + commits.when(time)
          + ", by a late commit or a reset, and was given them again.";
    }
    return departure(earlier, time)
        + commit
            .map(each -> " with the commit at " + each.offset())
            .orElse(" with nothing committed")
        + redelivery;
  }

  private String departure(Event delivery, long before) {
    String who = Commits.who(delivery.process());
    Optional<Event> exit =
        between(Kind.EXIT, delivery.time(), before)
            .filter(event -> event.process() == delivery.process())
            .findFirst();
    Optional<Event> revoke =
        between(Kind.REVOKE, delivery.time(), before)
            .filter(
                event ->
                    event.process() == delivery.process()
                        && event.partition() == delivery.partition())
            .findFirst();
    return exit.map(event -> who + " " + event.text() + " " + commits.when(history.endOf(event)))
        .orElse(
            who
                + " lost the partition in a rebalance "
                + commits.when(revoke.map(Event::time).orElse(before)));
  }

  private Stream<Event> between(Kind kind, long from, long to) {
    return history.of(kind).filter(event -> event.time() >= from && event.time() <= to);
  }
}
