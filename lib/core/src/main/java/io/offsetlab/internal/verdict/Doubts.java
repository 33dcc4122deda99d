package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Abandoned;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Unjudged;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Ledger;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.support.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names all that stands between a run and a proof, and all that the lab saw and did not judge. */
final class Doubts {
  private static final Doubt.Touches ALL = Doubt.Touches.EVERYTHING;

  private final History history;
  private final Ledger ledger;
  private final Setup setup;
  private final Set<Doubt> doubts = new LinkedHashSet<>();

  private Doubts(History history) {
    this.history = history;
    this.ledger = history.ledger();
    this.setup = history.setup();
  }

  static List<Doubt> of(History history, Outcomes outcomes) {
    Doubts all = new Doubts(history);
    all.aboutTheRun();
    outcomes.all().stream()
        .filter(outcome -> outcome.fate() == Fate.UNCERTAIN)
        .forEach(
            outcome ->
                all.add(
                    ALL,
                    outcome.records(),
                    new Why(
                        outcome.why().cause(),
                        outcome.why().process(),
                        "The fate of "
                            + Words.count(outcome.records().count(), "record")
                            + " is uncertain.")));
    history.stored().ifPresent(all::aboutTheProducer);
    if (history.setup().hasConsumer()) {
      all.aboutWhatWasRead();
      all.aboutEffects();
    }
    return List.copyOf(all.doubts);
  }

  private void add(Doubt.Touches touches, Reading reading, RecordSet records, Why why) {
    doubts.add(new Doubt(touches, new Outcome(Fate.UNCERTAIN, reading, records, why)));
  }

  private void add(Doubt.Touches touches, RecordSet records, Why why) {
    records.readings().forEach(reading -> add(touches, reading, records.of(reading), why));
  }

  private void add(Doubt.Touches touches, Cause cause, int process, String text) {
    add(touches, setup.first(), RecordSet.EMPTY, new Why(cause, process, text));
  }

  private void aboutTheRun() {
    IntStream.range(0, setup.faults().size())
        .filter(fault -> !ledger.hasFired(fault))
        .forEach(
            fault ->
                add(
                    ALL,
                    Cause.FAULT_NOT_FIRED,
                    0,
                    "The fault \"" + setup.faults().get(fault).describe() + "\" never fired."));
    history
        .of(Untraced.class)
        .limit(3)
        .forEach(untraced -> add(ALL, Cause.UNTRACED, untraced.process(), Phrases.of(untraced)));
    history
        .of(Abandoned.class)
        .forEach(
            task ->
                add(
                    ALL,
                    Cause.OUT_OF_TIME,
                    0,
                    "The step " + task.name() + " had not returned at the timeLimit."));
    if (history.endedBy(Ending.TIME_LIMIT)) {
      add(
          ALL,
          Cause.OUT_OF_TIME,
          0,
          "Time ran out while the run was still going. Raise .timeLimit(...), or lower the work.");
    }
    if (history.endedBy(Ending.PATIENCE)) {
      add(
          ALL,
          Cause.OUT_OF_TIME,
          0,
          "Nothing had advanced for over a minute, but the subject was not seen to be idle. Raise"
              + " .quietTime(...) to wait longer.");
    }
    if (setup.hasConsumer() && history.stop().ending() == Ending.UNAVAILABLE) {
      add(
          ALL,
          Cause.OUT_OF_TIME,
          0,
          "A broker was left down, so the consumer could not finish. Restart or resume it in a"
              + " step.");
    }
  }

  private void aboutTheProducer(StoredLog log) {
    RecordSet unsent = log.fed().minus(history.records(Phase.SENT));
    Exit exit = requireNonNull(ledger.process(1).exit);
    boolean asAsked = exit.death() == Death.HALTED || exit.death() == Death.KILLED;
    add(
        asAsked ? Doubt.Touches.NOTHING : ALL,
        unsent,
        new Why(
            Cause.NOT_EXERCISED,
            1,
            "The producer %s with %s never sent (%s)."
                .formatted(Phrases.death(exit), Words.count(unsent.count(), "record"), unsent)));
    if (!setup.hasConsumer() && history.of(Phase.ACKED).findAny().isEmpty()) {
      add(ALL, Cause.NOT_EXERCISED, 1, "No record at all was acknowledged.");
    }
  }

  private void aboutWhatWasRead() {
    for (Reading reading : ledger.unread()) {
      boolean otherGroupReads =
          ledger.subscribed().stream().anyMatch(each -> each.topic().equals(reading.topic()));
      add(
          ALL,
          reading,
          Ledger.asRead(ledger.survey().written(), reading),
          Why.of(
              Cause.NOT_EXERCISED,
              otherGroupReads
                  ? "Group " + reading.group() + " read none of the inputs."
                  : "Topic " + reading.topic() + " was read by no group that is judged."));
    }
    history
        .of(Unjudged.class)
        .collect(
            Collectors.toMap(
                Unjudged::reading, first -> first, (first, later) -> first, LinkedHashMap::new))
        .forEach(
            (reading, seen) -> {
              boolean ownGroup = setup.groups().contains(reading.group());
              String advice =
                  ownGroup
                      ? ".records(\"" + reading.topic() + "\", ...)"
                      : ".alsoGroup(\"" + reading.group() + "\")";
              add(
                  ownGroup && seen.byGroup() ? ALL : Doubt.Touches.NOTHING,
                  reading,
                  RecordSet.EMPTY,
                  new Why(
                      Cause.NOT_JUDGED,
                      seen.process(),
                      "Process %s also read %s, which was not judged. To judge it, add %s."
                          .formatted(seen.process(), reading, advice)));
            });
    Map<Integer, List<ProcessState>> members =
        ledger.processes().stream()
            .filter(process -> process.start.role() != Role.PRODUCER)
            .collect(Collectors.groupingBy(process -> process.start.member()));
    members.forEach(
        (member, processes) -> {
          ProcessState last = processes.get(processes.size() - 1);
          if (!last.hasPolled()) {
            add(
                ALL,
                Cause.NOT_EXERCISED,
                last.number(),
                "Process "
                    + last.number()
                    + " never polled, so what it would have been given was not seen.");
          } else if (processes.stream().noneMatch(ProcessState::hadPartition)) {
            add(
                Doubt.Touches.NOTHING,
                Cause.NOT_EXERCISED,
                last.number(),
                "Member " + member + " (process " + last.number() + ") never had a partition.");
          }
        });
  }

  private void aboutEffects() {
    RecordSet processed = ledger.processed();
    if (processed.isEmpty()) {
      add(
          ALL,
          Cause.NOT_EXERCISED,
          0,
          "No record at all was processed. One counts as processed when "
              + setup.countedAsProcessed()
              + ".");
    }
    RecordSet aborted = history.records(Phase.DONE).minus(ledger.asRead(ledger.survey().written()));
    add(
        Doubt.Touches.DUPLICATES,
        aborted,
        Why.of(
            Cause.ABORTED,
            "Records were processed that are not committed in the log, as after an aborted transaction (%s). Use isolation.level=read_committed."
                .formatted(setup.describe(aborted))));
    for (ProcessState process : setup.hasSink() ? List.<ProcessState>of() : ledger.processes()) {
      RecordSet rerun = ledger.openIn(process).intersect(processed).minus(ledger.repeated());
      add(
          Doubt.Touches.DUPLICATES,
          rerun,
          new Why(
              Cause.CUT_OFF,
              process.number(),
              "The effect for %s was cut off in process %s and also ran to its end once. Whether it took hold twice, only a sink can tell."
                  .formatted(setup.describe(rerun), process.number())));
    }
  }
}
