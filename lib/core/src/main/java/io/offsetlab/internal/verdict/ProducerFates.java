package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Alteration;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Leader;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.support.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/** Holds what a producer was told against what the log turned out to hold. */
final class ProducerFates {
  private final History history;
  private final LongToDoubleFunction clock;
  private final Outcomes outcomes = new Outcomes();

  private ProducerFates(History history) {
    this.history = history;
    this.clock = history.clock();
  }

  static Outcomes of(History history, StoredLog log) {
    return new ProducerFates(history).judge(log);
  }

  private Outcomes judge(StoredLog log) {
    Counts copies = new Counts();
    Counts sends = new Counts();
    log.forEach((at, place) -> copies.increment(place.log(), place.offset()));
    history.of(Phase.SENT).forEach(send -> sends.increment(send.log(), send.offset()));
    RecordSet stored = copies.atLeast(1);
    RecordSet acknowledged = history.records(Phase.ACKED);
    RecordSet failed = history.records(Phase.SEND_FAILED).minus(acknowledged);
    RecordSet twice = copies.atLeast(2);
    explainEach(Fate.LOST, acknowledged.minus(stored), this::whyLost);
    outcomes.add(
        Fate.UNCERTAIN,
        sends.atLeast(1).minus(acknowledged).minus(failed).minus(stored),
        new Why(
            Cause.CUT_OFF,
            1,
            "The producer ended before it had an answer for them, and they are not in the log."));
    outcomes.add(
        Fate.STORED_TWICE,
        twice.intersect(sends.atLeast(2)),
        bySending(
            "The loop sent them again, and idempotence covers only the producer's own retries, so"
                + " each has two offsets."));
    explainEach(
        Fate.STORED_TWICE,
        twice,
        range ->
            bySending(
                "The broker had stored them when the producer retried"
                    + afterFault(answerTime(range))
                    + ", so each has two offsets."));
    explainEach(
        Fate.REORDERED,
        overtaken(log),
        range ->
            bySending(
                "Records sent later were stored first, while these were retried"
                    + afterFault(answerTime(range))
                    + "."));
    addFailed(
        Fate.FAILED_YET_STORED, failed.intersect(stored), ", but the broker had stored them.");
    addFailed(
        Fate.FAILED,
        failed.minus(stored),
        ", and they are not in the log. The sender knows, so that is no loss.");
    return outcomes;
  }

  private static Why bySending(String text) {
    return new Why(Cause.SEND, 1, text);
  }

  private void explainEach(Fate fate, RecordSet records, Function<Range, Why> why) {
    outcomes.addEach(
        fate, records, range -> outcomes.add(fate, RecordSet.of(range), why.apply(range)));
  }

  private void addFailed(Fate fate, RecordSet records, String rest) {
    String failures =
        history
            .of(Phase.SEND_FAILED)
            .filter(event -> records.contains(event.log(), event.offset()))
            .map(Handling::detail)
            .distinct()
            .collect(joining(" or "));
    outcomes.add(fate, records, bySending("The producer reported " + failures + rest));
  }

  /** The records whose first copy stands after that of a record first sent later. */
  private RecordSet overtaken(StoredLog log) {
    Map<Log, long[]> sendTimes = Pace.firstSends(history, log);
    RecordSet.Builder overtaken = new RecordSet.Builder();
    Counts seen = new Counts();
    Map<Log, Long> latest = new HashMap<>();
    log.forEach(
        (at, place) -> {
          long sent = requireNonNull(sendTimes.get(place.log()))[(int) place.offset()];
          if (sent != 0
              && seen.increment(place.log(), place.offset()) == 1
              && latest.merge(place.log(), sent, Math::max) > sent) {
            overtaken.add(place.log(), place.offset());
          }
        });
    return overtaken.build();
  }

  private long answerTime(Range range) {
    return history
        .of(Phase.ACKED)
        .filter(ack -> ack.log().equals(range.log()) && ack.offset() == range.first())
        .mapToLong(Event::time)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** The last fault before a time. */
  private String afterFault(long time) {
    return history.firings().stream()
        .filter(firing -> firing.time() <= time && firing.process() == 1)
        .reduce((a, b) -> b)
        .map(firing -> " after \"" + firing.fault().describe() + "\" " + when(firing.time()))
        .orElse("");
  }

  private Why whyLost(Range range) {
    long acknowledged = answerTime(range);
    Optional<Change> powerCut =
        history
            .of(Change.class)
            .filter(change -> change.time() > acknowledged && change.what() == Alteration.POWER_CUT)
            .findFirst();
    if (powerCut.isPresent()) {
      return Why.of(
          Cause.LOG,
          "They were acknowledged but not flushed when the simulated power cut hit every replica "
              + when(powerCut.get().time())
              + ".");
    }
    if (history.setup().settings().getOrDefault("producer acks", "").equals("0")) {
      // With no answer to go by, a fault can be named only if there was no other.
      return bySending(
          "With acks=0 they counted as written once they were sent, and they are not in the log"
              + (history.setup().faults().size() == 1 ? afterFault(Long.MAX_VALUE) : "")
              + ".");
    }
    List<Leader> leaders = history.of(Leader.class, range.partition()).toList();
    int old =
        leaders.stream()
            .filter(leader -> leader.time() <= acknowledged)
            .reduce((a, b) -> b)
            .map(Leader::broker)
            .orElse(-1);
    return leaders.stream()
        .filter(
            leader ->
                leader.time() > acknowledged && leader.broker() >= 0 && leader.broker() != old)
        .findFirst()
        .map(
            leader ->
                Why.of(
                    Cause.LOG,
                    "Broker %s acknowledged them, but broker %s did not have them when it was elected leader %s."
                        .formatted(old, leader.broker(), when(leader.time()))))
        .orElse(
            Why.of(
                Cause.UNKNOWN,
                "They were acknowledged, but are not in the log that the leader serves at the"
                    + " end."));
  }

  private String when(long time) {
    return "at " + Words.seconds(clock.applyAsDouble(time));
  }
}
