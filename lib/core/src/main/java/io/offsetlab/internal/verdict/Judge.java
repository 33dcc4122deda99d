package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.Verdict;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.history.StoredLog;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a history into a verdict. */
public final class Judge {
  private Judge() {}

  public static Judgement judge(History history) {
    Optional<StoredLog> stored = history.stored();
    RecordSet processed =
        history
            .ledger()
            .processed()
            .intersect(history.ledger().asRead(history.ledger().survey().written()));
    Outcomes outcomes =
        stored
            .map(log -> ProducerFates.of(history, log))
            .orElseGet(() -> ConsumerFates.of(history));
    if (stored.isPresent() && history.setup().hasConsumer()) {
      processed = addConsumer(history, stored.get(), processed, outcomes);
    }
    Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);
    Stream.of(Fate.values()).forEach(fate -> fates.put(fate, outcomes.records(fate)));
    if (!history.setup().hasConsumer()) {
      fates.put(Fate.DUPLICATED, outcomes.records(Fate.STORED_TWICE));
    }
    List<Doubt> doubts = Doubts.of(history, outcomes);
    return new Judgement(verdict(history, fates, doubts), processed, fates, outcomes.all(), doubts);
  }

  /**
   * Restates the consumer's offsets as the producer's records, of which the log may hold two
   * copies.
   */
  private static RecordSet addConsumer(
      History history, StoredLog log, RecordSet processedOffsets, Outcomes outcomes) {
    Function<RecordSet, Counts> copies = restating(history, log);
    RecordSet processed = copies.apply(processedOffsets).atLeast(1);
    for (Outcome outcome : ConsumerFates.of(history).all()) {
      RecordSet records = copies.apply(outcome.records()).atLeast(1);
      outcomes.add(
          outcome.fate(),
          outcome.fate() == Fate.DUPLICATED ? records : records.minus(processed),
          outcome.why());
    }
    if (!history.setup().hasSink()) {
      outcomes.add(
          Fate.DUPLICATED,
          copies.apply(processedOffsets).atLeast(2),
          Why.of(Cause.SEND, "The log holds them twice, and both copies were processed."));
    }
    return processed;
  }

  /**
   * A record that the producer did not send, such as one that a step added, is numbered after its
   * last.
   */
  private static Function<RecordSet, Counts> restating(History history, StoredLog log) {
    Reading first = history.setup().first();
    RecordSet.Builder sent = new RecordSet.Builder();
    log.forEach((at, place) -> sent.add(at.log().readBy(""), at.offset()));
    List<Range> others = history.ledger().survey().written().minus(sent.build()).ranges();
    return offsets -> {
      Counts copies = new Counts();
      for (String group : history.setup().groups()) {
        StoredLog.Visitor count =
            (at, place) -> {
              if (offsets.contains(at.log().readBy(group), at.offset())) {
                copies.increment(place.log().readBy(group), place.offset());
              }
            };
        log.forEach(count);
        Map<Log, Long> next = new HashMap<>();
        for (Range range : others) {
          Log perfect = new Log(range.partition(), 0);
          long fed =
              range.partition().topic().equals(first.topic())
                  ? log.fed().end(first.partition(range.partition().number()))
                  : 0;
          for (long offset = range.first(); offset < range.end(); offset++) {
            count.visit(
                new RecordId(range.log(), offset),
                new RecordId(perfect, fed + next.merge(perfect, 1L, Long::sum) - 1));
          }
        }
      }
      return copies;
    };
  }

  private static Verdict verdict(History history, Map<Fate, RecordSet> fates, List<Doubt> doubts) {
    Predicate<Fate> any = fate -> !fates.getOrDefault(fate, RecordSet.EMPTY).isEmpty();
    Predicate<Doubt.Touches> doubted =
        touches -> doubts.stream().anyMatch(doubt -> doubt.touches() == touches);
    if (any.test(Fate.LOST)) {
      return Verdict.LOST;
    } else if (any.test(Fate.STUCK)) {
      return Verdict.STUCK;
    } else if (history.endedBy(Ending.UNAVAILABLE)) {
      return Verdict.UNAVAILABLE;
    } else if (doubted.test(Doubt.Touches.EVERYTHING)
        || (doubted.test(Doubt.Touches.DUPLICATES) && !any.test(Fate.DUPLICATED))) {
      return Verdict.INCONCLUSIVE;
    } else if (any.test(Fate.DUPLICATED)) {
      return Verdict.DUPLICATED;
    }
    return any.test(Fate.REORDERED) ? Verdict.REORDERED : Verdict.CLEAN;
  }
}
