package io.offsetlab.internal.support;

import java.time.Duration;

/**
 * A stopwatch for deadlines that leaves out time during which this JVM did not run, as when a
 * laptop sleeps: a gap between two readings counts for no more than {@link #LONGEST_GAP}.
 */
public final class AwakeClock {
  private static final long LONGEST_GAP = Duration.ofSeconds(1).toNanos();

  private long lastReading = System.nanoTime();
  private long elapsed;

  public Duration elapsed() {
    long now = System.nanoTime();
    elapsed += Math.min(now - lastReading, LONGEST_GAP);
    lastReading = now;
    return Duration.ofNanos(elapsed);
  }
}
