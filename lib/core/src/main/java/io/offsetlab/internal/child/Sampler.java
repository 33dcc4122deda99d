package io.offsetlab.internal.child;

import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Looks, from a thread of its own, at what the consumers and the user's threads are doing. */
final class Sampler {
  private static final long STEP_NANOS = Duration.ofMillis(10).toNanos();

  /** Reading stacks pauses the JVM, so it is done rarely and only when no record is moving. */
  private static final long STACK_STEP_NANOS = Duration.ofMillis(200).toNanos();

  private Sampler() {}

  static void start(
      Recorder recorder, Collection<ConsumerWatch> watches, Predicate<String> isUserClass) {
    Lifeline.daemon(
        "sampler",
        () -> {
          long stacksRead = Event.now();
          while (true) {
            LockSupport.parkNanos(STEP_NANOS);
            watches.forEach(ConsumerWatch::sample);
            if (Event.now() - Math.max(stacksRead, recorder.activity()) > STACK_STEP_NANOS) {
              stacksRead = Event.now();
              if (UserThreads.anyBusy(isUserClass)) {
                recorder.mark(Kind.BUSY, "");
              }
            }
          }
        });
  }
}
