package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Abandoned;
import io.offsetlab.internal.history.Event.Alteration;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.Event.Vanished;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Ledger;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.history.RecordSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Gives each record that a group owed its fate, by the rule of evidence. */
final class ConsumerFates {
  private static final int REASONS_SHOWN = 5;

  private final History history;
  private final Ledger ledger;
  private final Commits commits;
  private final Outcomes outcomes = new Outcomes();

  private ConsumerFates(History history) {
    this.history = history;
    this.ledger = history.ledger();
    this.commits = new Commits(history);
  }

  static Outcomes of(History history) {
    ConsumerFates fates = new ConsumerFates(history);
    RecordSet missing = fates.withoutUncertain(fates.ledger.missing());
    RecordSet truncated =
        fates.ledger.asRead(
            history
                .of(Vanished.class)
                .map(Vanished::records)
                .reduce(RecordSet.EMPTY, RecordSet::plus));
    fates.outcomes.add(
        Fate.LOST,
        missing.intersect(truncated),
        Why.of(Cause.LOG, "The log was truncated before the group had processed them."));
    for (PartitionOffsets offsets : history.finalOffsets()) {
      fates.divide(missing.minus(truncated).where(offsets.partition()::equals), offsets);
    }
    new RepeatCauses(history, fates.commits).explain(fates.outcomes);
    fates.addSkipped();
    return fates.outcomes;
  }

  /** Sets apart the records that may have had an effect, or may still have been about to. */
  private RecordSet withoutUncertain(RecordSet missing) {
    if (history.of(Untraced.class).findAny().isPresent()) {
      outcomes.add(
          Fate.UNCERTAIN,
          missing,
          Why.of(
              Cause.UNTRACED,
              "No effect was seen for them, but some effects could not be traced to a record."));
    }
    if (history.of(Abandoned.class).anyMatch(Abandoned::lastSinkRead)) {
      outcomes.add(
          Fate.UNCERTAIN,
          missing,
          Why.of(Cause.OUT_OF_TIME, "The sink could not be read at the end."));
    }
    for (ProcessState process : ledger.processes()) {
      if (process.cutShort) {
        outcomes.add(
            Fate.UNCERTAIN,
            missing.intersect(ledger.givenTo(process)),
            new Why(
                Cause.OUT_OF_TIME,
                process.number(),
                "Process "
                    + process.number()
                    + " was still at work when the lab ended the run; raise .quietTime(...) or"
                    + " .timeLimit(...)."));
      }
      if (!history.setup().hasSink()) {
        outcomes.add(
            Fate.UNCERTAIN,
            missing.intersect(ledger.openIn(process)),
            new Why(
                Cause.CUT_OFF,
                process.number(),
                "Their effect began in process "
                    + process.number()
                    + ", was never seen to end or to be answered, and never ran again."));
      }
    }
    return missing.minus(outcomes.records(Fate.UNCERTAIN));
  }

  /** A record is lost only with proof that it will not come again. The rest are still due. */
  private void divide(RecordSet missing, PartitionOffsets offsets) {
    if (missing.isEmpty()) {
      return;
    }
    Positions positions = new Positions(history, offsets.partition());
    long committed = offsets.committed() <= offsets.logEnd() ? offsets.committed() : 0;
    long passed = Math.min(Math.max(committed, positions.startedPast()), positions.lowestAtEnd());
    RecordSet lost = missing.between(offsets.partition(), 0, Math.max(passed, offsets.logStart()));
    boolean provesStuck =
        history.stop().ending() == Ending.QUIET || history.stop().ending() == Ending.RESTARTS;
    Fate due = provesStuck ? Fate.STUCK : Fate.UNCERTAIN;
    for (Map.Entry<String, RecordSet> retry : ledger.survey().waiting().entrySet()) {
      outcomes.add(
          due,
          missing.intersect(ledger.asRead(retry.getValue())),
          Why.of(
              Cause.NO_PROGRESS,
              "They are still waiting in the retry topic "
                  + retry.getKey()
                  + "; if its delay is long, raise .quietTime(...)."));
    }
    lost = lost.minus(outcomes.records(due));
    new LossCauses(history, commits, positions, offsets).explain(lost, outcomes);
    outcomes.add(
        due,
        missing.minus(lost),
        provesStuck
            ? whyStuck(positions, offsets.partition())
            : Why.of(
                Cause.OUT_OF_TIME,
                "They were still due to the group when the lab ended the run; raise .quietTime(...)"
                    + " or .timeLimit(...)."));
  }

  private Why whyStuck(Positions positions, GroupPartition partition) {
    String still = "They are still due to the group, but ";
    if (history.stop().ending() == Ending.RESTARTS) {
      return Why.of(Cause.NO_PROGRESS, still + "three restarts in a row made no progress.");
    } else if (!positions.hasOwnerAtEnd()) {
      boolean added =
          history.of(Change.class).anyMatch(change -> change.what() == Alteration.PARTITIONS_ADDED);
      return Why.of(
          Cause.NO_OWNER,
          still
              + "partition "
              + partition.number()
              + " has no owner"
              + (added ? "; a consumer learns of a new one only every metadata.max.age.ms." : "."));
    }
    return Why.of(Cause.NO_PROGRESS, still + "the consumer polls on without any progress.");
  }

  private void addSkipped() {
    RecordSet skipped = ledger.skipped();
    Map<String, RecordSet.Builder> byReason = new LinkedHashMap<>();
    Stream.concat(history.of(Phase.SKIP), history.of(Phase.DEAD_LETTER))
        .forEach(
            skip -> {
              String reason =
                  (skip.phase() == Phase.SKIP ? "" : "dead-lettered to ") + skip.detail();
              if (byReason.size() < REASONS_SHOWN || byReason.containsKey(reason)) {
                byReason
                    .computeIfAbsent(reason, first -> new RecordSet.Builder())
                    .add(skip.log(), skip.offset());
              }
            });
    byReason.forEach(
        (reason, records) ->
            outcomes.add(
                Fate.SKIPPED,
                records.build().intersect(skipped),
                Why.of(Cause.SET_ASIDE, "Set aside on purpose: " + reason + ".")));
    outcomes.add(
        Fate.SKIPPED, skipped, Why.of(Cause.SET_ASIDE, "Set aside on purpose, for other reasons."));
  }
}
