package io.offsetlab.internal.probe;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Workers;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;

/** Looks, from threads of its own, at what the consumers and the user's threads are doing. */
final class Sampler {
  private static final long STEP_NANOS = Duration.ofMillis(10).toNanos();

  /** Reading stacks pauses the JVM, so it is done five times less often while records move. */
  private static final long STACK_STEP_NANOS = Duration.ofMillis(200).toNanos();

  private Sampler() {}

  static void start(Recorder recorder, Collection<ConsumerWatch> watches, PendingWork work) {
    Jvm.daemon(
        "sampler",
        () -> {
          while (!recorder.ended) {
            LockSupport.parkNanos(STEP_NANOS);
            watches.forEach(ConsumerWatch::sample);
            recorder.unconfirmed.confirm();
          }
        });
    Jvm.daemon(
        "stacks",
        () -> {
          for (long step = 1; !recorder.ended; step++) {
            LockSupport.parkNanos(STACK_STEP_NANOS);
            long start = Event.now();
            if (start - recorder.activity() > STACK_STEP_NANOS / 2 || step % 5 == 0) {
              boolean pending = work.any(true);
              recorder.write(time -> new Workers(start, recorder.process, pending));
            }
          }
        });
  }
}
