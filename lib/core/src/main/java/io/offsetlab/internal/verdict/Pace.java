package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** How fast a run went. */
public final class Pace {
  private Pace() {}

  /** Of the first process alone, as a restart's pause is no part of a loop's speed. */
  public static double recordsPerSecond(History history) {
    boolean consumer = history.setup().hasConsumer();
    Optional<Event> first = history.of(consumer ? Kind.FETCH : Kind.SENT).findFirst();
    if (first.isEmpty()) {
      return 0;
    }
    LongSummaryStatistics ends =
        history
            .of(consumer ? Kind.DONE : Kind.ACKED)
            .filter(event -> event.process() == first.get().process())
            .mapToLong(Event::time)
            .summaryStatistics();
    return ends.getCount() == 0 ? 0 : ends.getCount() * 1e9 / (ends.getMax() - first.get().time());
  }

  /** From the first assignment, which the journal sees within about 10 ms, to the first batch. */
  public static Optional<Duration> firstBatchDelay(History history) {
    return history
        .of(Kind.FETCH)
        .findFirst()
        .flatMap(
            fetch ->
                history
                    .of(Kind.ASSIGN)
                    .findFirst()
                    .map(assigned -> Duration.ofNanos(fetch.time() - assigned.time())));
  }

  /** From send() to the acknowledgement; nothing if no record was acknowledged. */
  public static Optional<Duration> medianLatency(History history) {
    RecordSet sent = history.recordEvents().records(Kind.SENT);
    Map<Integer, long[]> sendTimes = new HashMap<>();
    LongStream.Builder latencies = LongStream.builder();
    history.recordEvents().stream()
        .filter(event -> event.is(Kind.SENT) || event.is(Kind.ACKED))
        .forEach(
            event -> {
              long[] times =
                  sendTimes.computeIfAbsent(
                      event.partition(), partition -> new long[(int) sent.end(partition)]);
              if (event.is(Kind.SENT)) {
                times[(int) event.offset()] = event.time();
              } else {
                latencies.add(event.time() - times[(int) event.offset()]);
              }
            });
    long[] sorted = latencies.build().sorted().toArray();
    return sorted.length == 0
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(sorted[sorted.length / 2]));
  }
}
