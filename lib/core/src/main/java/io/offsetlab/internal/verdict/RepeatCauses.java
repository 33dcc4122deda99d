package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Close;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Revoke;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds why records were processed a second time. */
final class RepeatCauses {
  private final History history;
  private final Commits commits;

  RepeatCauses(History history, Commits commits) {
    this.history = history;
    this.commits = commits;
  }

  void explain(Outcomes outcomes) {
    RecordSet repeated = history.ledger().repeated();
    Counts effects = new Counts();
    Map<Integer, RecordSet.Builder> bySecondProcess = new TreeMap<>();
    history
        .of(Phase.DONE)
        .filter(
            done ->
                repeated.contains(done.log(), done.offset())
                    && effects.increment(done.log(), done.offset()) == 2)
        .forEach(
            done ->
                bySecondProcess
                    .computeIfAbsent(done.process(), process -> new RecordSet.Builder())
                    .add(done.log(), done.offset()));
    bySecondProcess.forEach(
        (process, records) ->
            outcomes.addEach(
                Fate.DUPLICATED,
                records.build(),
                range ->
                    outcomes.add(Fate.DUPLICATED, RecordSet.of(range), explain(range, process))));
    outcomes.add(
        Fate.DUPLICATED, repeated, Why.of(Cause.UNKNOWN, "The sink holds them more than once."));
  }

  /** Explains a range whose second effects all came from {@code process}. */
  private Why explain(Range range, int process) {
    String who = Phrases.who(process);
    List<Fetch> deliveries =
        history
            .of(Fetch.class)
            .filter(
                fetch ->
                    fetch.log().equals(range.log())
                        && fetch.offset() <= range.first()
                        && range.first() < fetch.end())
            .toList();
    Fetch again =
        deliveries.stream()
            .skip(1)
            .filter(fetch -> fetch.process() == process)
            .findFirst()
            .orElse(null);
    if (again == null) {
      return deliveries.stream().anyMatch(fetch -> fetch.process() != process)
          ? new Why(
              Cause.REBALANCE,
              process,
              who
                  + " was still working on them after its partition had gone to another member,"
                  + " which was given them too.")
          : new Why(
              Cause.UNKNOWN,
              process,
              who + " handled them twice, although they were delivered once.");
    }
    Fetch earlier = deliveries.get(deliveries.indexOf(again) - 1);
    Seek seek =
        history
            .of(Seek.class, range.partition())
            .filter(
                each ->
                    each.process() == process
                        && each.time() >= earlier.time()
                        && each.time() <= again.time())
            .reduce((a, b) -> b)
            .orElse(null);
    if (seek != null) {
      return new Why(
          Cause.SEEK,
          process,
          "%s went back to offset %s with %s %s."
              .formatted(who, again.offset(), seek.method(), commits.when(seek.time())));
    }
    return byCommits(range, earlier, again);
  }

  private Why byCommits(Range range, Fetch earlier, Fetch again) {
    int process = again.process();
    String who = Phrases.who(process);
    String redelivery =
        process == earlier.process()
            ? ", so it was given them again."
            : ", so process " + process + " was given them again.";
    Commits.Traced commit =
        commits
            .of(range.partition())
            .filter(each -> each.time() <= again.time())
            .reduce((a, b) -> b)
            .orElse(null);
    if (commit != null && commit.offset() < 0) {
      return new Why(
          Cause.RESET,
          process,
          "The group's commit was deleted %s, so %s sent process %s back to them."
              .formatted(
                  commits.when(commit.time()), commits.resetPolicy(range.partition()), process));
    } else if (commit != null && commit.isBackwards()) {
      return new Why(
          Cause.COMMIT, commit.process(), commits.describeBackwards(commit) + redelivery);
    } else if (commit != null && commit.offset() > range.first()) {
      return new Why(
          Cause.UNKNOWN,
          process,
          "%s started before the commit of %s %s, by a late commit or a reset, and was given them again."
              .formatted(who, commit.offset(), commits.when(again.time())));
    }
    return departure(
        earlier,
        again.time(),
        (commit == null ? " with nothing committed" : " with the commit at " + commit.offset())
            + redelivery);
  }

  /** A process that closes its consumer gives its partitions up before its JVM has ended. */
  private Why departure(Fetch delivery, long before, String rest) {
    int process = delivery.process();
    List<Event> since =
        history.events().stream()
            .filter(
                event ->
                    event.process() == process
                        && event.time() >= delivery.time()
                        && event.time() <= before)
            .toList();
    ProcessState state = history.ledger().process(process);
    Exit exit = state.exit;
    Optional<Event> left =
        since.stream()
            .filter(
                event ->
                    event instanceof Close
                        || event instanceof Exit
                        || (event instanceof Fired fired
                            && history
                                .setup()
                                .faults()
                                .get(fired.fault())
                                .spec()
                                .action()
                                .isCrash()))
            .findFirst();
    if (exit != null && left.isPresent() && exit.time() < history.stop().time()) {
      return new Why(
          exit.death() == Death.THREW ? Cause.EXCEPTION : Cause.CRASH,
          process,
          "%s %s %s%s"
              .formatted(
                  Phrases.who(process),
                  Phrases.death(exit),
                  commits.when(Math.min(before, history.endOf(exit))),
                  rest));
    } else if (left.isPresent() || !requireNonNull(state.clients.get(delivery.client())).byGroup) {
      return new Why(Cause.UNKNOWN, process, Phrases.who(process) + " had been given them" + rest);
    }
    long time =
        since.stream()
            .filter(
                event ->
                    event instanceof Revoke revoke
                        && revoke.partition().equals(delivery.partition()))
            .map(Event::time)
            .findFirst()
            .orElse(before);
    return new Why(
        Cause.REBALANCE,
        process,
        Phrases.who(process) + " lost the partition in a rebalance " + commits.when(time) + rest);
  }
}
