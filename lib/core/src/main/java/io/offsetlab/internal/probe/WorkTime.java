package io.offsetlab.internal.probe;

import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Spends the work time of each record. A busy machine wakes a thread late, so the thread's next
 * record is shortened by as much, and the delays do not add up.
 */
final class WorkTime {
  private final Duration each;
  private final LongSupplier clock;
  private final Predicate<Duration> sleep;
  private final ThreadLocal<Long> overslept = ThreadLocal.withInitial(() -> 0L);

  /** {@code clock} is in nanoseconds, and {@code sleep} gives false if it is interrupted. */
  WorkTime(Duration each, LongSupplier clock, Predicate<Duration> sleep) {
    this.each = each;
    this.clock = clock;
    this.sleep = sleep;
  }

  /** False if interrupted. */
  boolean spend() {
    long nanos = Math.max(0, each.toNanos() - overslept.get());
    long due = clock.getAsLong() + nanos;
    boolean slept = sleep.test(Duration.ofNanos(nanos));
    overslept.set(Math.max(0, clock.getAsLong() - due));
    return slept;
  }

  /** Called at each poll, so that a batch never takes less than its records' work time. */
  void startBatch() {
    overslept.remove();
  }
}
