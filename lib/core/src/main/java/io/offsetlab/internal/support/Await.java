package io.offsetlab.internal.support;

import io.offsetlab.LabException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits on a named condition with a deadline. The stop button ends any wait. */
public final class Await {
  private static final Duration STEP = Duration.ofMillis(10);

  private Await() {}

  /** Returns the first value of {@code probe} that {@code accepted} likes. */
  public static <T> T value(
      String condition, Duration limit, Supplier<T> probe, Predicate<? super T> accepted) {
    AwakeClock clock = new AwakeClock();
    while (true) {
      T seen = probe.get();
      if (accepted.test(seen)) {
        return seen;
      }
      if (clock.elapsed().compareTo(limit) > 0) {
        String last = seen instanceof Boolean ? "" : " Last seen: " + seen + ".";
        throw new LabException("Waited " + Words.seconds(limit) + " for " + condition + "." + last);
      }
      pause(STEP);
    }
  }

  public static void until(String condition, Duration limit, BooleanSupplier holds) {
    value(condition, limit, holds::getAsBoolean, held -> held);
  }

  /** The result of a Kafka call, which carries its own deadline. */
  public static <T> T result(String action, Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw stopped();
    } catch (ExecutionException e) {
      throw new LabException("Could not " + action + ": " + e.getCause(), e.getCause());
    }
  }

  /** One step between two looks at a condition. */
  public static void pause(Duration step) {
    LockSupport.parkNanos(step.toNanos());
    if (Thread.currentThread().isInterrupted()) {
      throw stopped();
    }
  }

  /** The failure to throw on an interrupt; keeps the thread's interrupt flag set. */
  public static LabException stopped() {
    Thread.currentThread().interrupt();
    return new LabException("Stopped by an interrupt. The lab is ready for the next experiment.");
  }

  /** Runs clean-up to its end even though the thread has been interrupted. */
  public static void despiteInterrupt(Runnable cleanUp) {
    boolean interrupted = Thread.interrupted();
    try {
      cleanUp.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
