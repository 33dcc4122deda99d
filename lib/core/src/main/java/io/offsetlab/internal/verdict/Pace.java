package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.StoredLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** How fast a run went. */
public final class Pace {
  private Pace() {}

  /** Of the first process alone, as a restart's pause is no part of a loop's speed. */
  public static double recordsPerSecond(History history) {
    boolean consumer = history.setup().hasConsumer();
    Event first =
        (consumer ? history.of(Fetch.class) : history.of(Phase.SENT))
            .map(Event.class::cast)
            .findFirst()
            .orElse(null);
    if (first == null) {
      return 0;
    }
    LongSummaryStatistics ends =
        history
            .of(consumer ? Phase.DONE : Phase.ACKED)
            .filter(event -> event.process() == first.process())
            .mapToLong(Event::time)
            .summaryStatistics();
    return ends.getCount() == 0 ? 0 : ends.getCount() * 1e9 / (ends.getMax() - first.time());
  }

  /** From the first assignment, which the journal sees within about 10 ms, to the first batch. */
  public static Optional<Duration> firstBatchDelay(History history) {
    return history
        .of(Fetch.class)
        .findFirst()
        .map(
            fetch ->
                Duration.ofNanos(
                    fetch.time() - history.of(Assign.class).findFirst().orElseThrow().time()));
  }

  /** From a record's first send() to its acknowledgement; nothing if none was acknowledged. */
  public static Optional<Duration> medianLatency(History history) {
    Map<Log, long[]> sent = history.stored().map(log -> firstSends(history, log)).orElse(Map.of());
    long[] sorted =
        history
            .of(Phase.ACKED)
            .mapToLong(ack -> ack.time() - requireNonNull(sent.get(ack.log()))[(int) ack.offset()])
            .sorted()
            .toArray();
    return sorted.length == 0
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(sorted[sorted.length / 2]));
  }

  /** When each record was first sent; 0 if it never was. */
  static Map<Log, long[]> firstSends(History history, StoredLog log) {
    Map<Log, long[]> times = new HashMap<>();
    log.fed().ranges().forEach(range -> times.put(range.log(), new long[(int) range.end()]));
    history
        .of(Phase.SENT)
        .forEach(
            send -> {
              long[] partition = requireNonNull(times.get(send.log()));
              partition[(int) send.offset()] =
                  partition[(int) send.offset()] == 0
                      ? send.time()
                      : partition[(int) send.offset()];
            });
    return times;
  }
}
