package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Abandoned;
import io.offsetlab.internal.history.Event.Alteration;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.Event.Vanished;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Ledger;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.history.RecordSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives each record that a group owed its fate, by the rule of evidence. */
final class ConsumerFates {
  private static final int REASONS_SHOWN = 5;
  private static final String TOO_SOON =
      " when the lab ended the run; raise .quietTime(...) or .timeLimit(...).";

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
    return new ConsumerFates(history).judge();
  }

  private Outcomes judge() {
    addUncertain(ledger.missing());
    RecordSet missing = ledger.missing().minus(outcomes.records(Fate.UNCERTAIN));
    RecordSet gone =
        history.of(Vanished.class).map(Vanished::records).reduce(RecordSet.EMPTY, RecordSet::plus);
    RecordSet truncated = missing.intersect(ledger.asRead(gone));
    Why why = Why.of(Cause.LOG, "The log was truncated before the group had processed them.");
    outcomes.add(Fate.LOST, truncated, why);
    for (PartitionOffsets offsets : history.finalOffsets()) {
      divide(missing.where(offsets.partition()::equals).minus(truncated), offsets);
    }
    new RepeatCauses(history, commits).explain(outcomes);
    addSkipped();
    return outcomes;
  }

  /** The records that may have had an effect, or may still have been about to. */
  private void addUncertain(RecordSet missing) {
    if (history.of(Untraced.class).findAny().isPresent()) {
      String text =
          "No effect was seen for them, but some effects could not be traced to a record.";
      outcomes.add(Fate.UNCERTAIN, missing, Why.of(Cause.UNTRACED, text));
    }
    if (history.of(Abandoned.class).anyMatch(Abandoned::lastSinkRead)) {
      outcomes.add(Fate.UNCERTAIN, missing, Why.of(Cause.OUT_OF_TIME, "The sink did not answer."));
    }
    for (ProcessState process : ledger.processes()) {
      int number = process.number();
      if (process.cutShort) {
        Why why =
            new Why(
                Cause.OUT_OF_TIME, number, "Process " + number + " was still at work" + TOO_SOON);
        outcomes.add(Fate.UNCERTAIN, missing.intersect(ledger.givenTo(process)), why);
      }
      if (!history.setup().hasSink()) {
        String text =
            "Their effect began in process %s, was never seen to succeed, and never ran again.";
        Why why = new Why(Cause.CUT_OFF, number, text.formatted(number));
        outcomes.add(Fate.UNCERTAIN, missing.intersect(ledger.openIn(process)), why);
      }
    }
  }

  /** A record is lost only with proof that it will not come again. The rest are still due. */
  private void divide(RecordSet missing, PartitionOffsets offsets) {
    if (missing.isEmpty()) {
      return;
    }
    Positions positions = new Positions(history, offsets.partition());
    long committed = offsets.committed() <= offsets.logEnd() ? offsets.committed() : 0;
    RecordSet passed =
        ledger.shares().has(offsets.partition().group())
            ? new Deliveries(history, commits).settled(missing, offsets.partition())
            : missing.between(
                offsets.partition(),
                0,
                Math.min(
                    positions.nextStart(committed, offsets.logStart()), positions.lowestAtEnd()));
    RecordSet lost = passed.plus(missing.between(offsets.partition(), 0, offsets.logStart()));
    Why whyDue = whyDue(positions, offsets.partition());
    Fate due = whyDue.cause() == Cause.OUT_OF_TIME ? Fate.UNCERTAIN : Fate.STUCK;
    for (Map.Entry<String, RecordSet> retry : ledger.survey().waiting().entrySet()) {
      String text =
          "They are still waiting in the topic %s; if its delay is long, raise"
              + " .quietTime(...).";
      Why why = Why.of(Cause.NO_PROGRESS, text.formatted(retry.getKey()));
      outcomes.add(due, missing.intersect(ledger.asRead(retry.getValue())), why);
    }
    lost = lost.minus(outcomes.records(due));
    new LossCauses(history, commits, positions, offsets).explain(lost, outcomes);
    outcomes.add(due, missing.minus(lost), whyDue);
  }

  private Why whyDue(Positions positions, GroupPartition partition) {
    String still = "They are still due to the group, but ";
    Ending ending = history.stop().ending();
    if (ending != Ending.QUIET && ending != Ending.RESTARTS) {
      return Why.of(Cause.OUT_OF_TIME, "They were still due to the group" + TOO_SOON);
    } else if (ending == Ending.RESTARTS) {
      return Why.of(
          Cause.NO_PROGRESS,
          still
              + (ledger.shares().any()
                  ? "more restarts than the delivery limit"
                  : "three restarts in a row")
              + " made no progress.");
    } else if (positions.replayedFrom >= 0) {
      String text =
          "the consumer has gone past them, and only a restart brings them again: one began at"
              + " offset %s. If it only waits, raise .quietTime(...).";
      return Why.of(Cause.NO_PROGRESS, still + text.formatted(positions.replayedFrom));
    } else if (!positions.hasOwnerAtEnd()) {
      boolean added =
          history.of(Change.class).anyMatch(change -> change.what() == Alteration.PARTITIONS_ADDED);
      String hint =
          added ? "; a consumer learns of a new one only every metadata.max.age.ms." : ".";
      return Why.of(
          Cause.NO_OWNER, still + "partition " + partition.number() + " has no owner" + hint);
    }
    return Why.of(
        Cause.NO_PROGRESS,
        still
            + "the consumer polls on without any progress; if it only waits, raise"
            + " .quietTime(...).");
  }

  private void addSkipped() {
    RecordSet skipped = ledger.skipped();
    Set<String> shown = new HashSet<>();
    Function<Handling, Why> why =
        skip -> {
          String reason = (skip.phase() == Phase.SKIP ? "" : "dead-lettered to ") + skip.detail();
          if (shown.size() < REASONS_SHOWN) {
            shown.add(reason);
          }
          return Why.of(
              Cause.SET_ASIDE,
              "Set aside on purpose"
                  + (shown.contains(reason) ? ": " + reason + "." : ", for other reasons."));
        };
    RecordSet.by(Stream.concat(history.of(Phase.SKIP), history.of(Phase.DEAD_LETTER)), why)
        .forEach(
            (reason, records) -> outcomes.add(Fate.SKIPPED, records.intersect(skipped), reason));
  }
}
