package io.offsetlab.internal.history;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one queue on which events, and failures, reach a run's supervisor from every other thread.
 */
public final class Inbox {
  private final BlockingQueue<List<Event>> queue = new LinkedBlockingQueue<>();
  private volatile @Nullable Throwable failure;

  public void post(Event event) {
    queue.add(List.of(event));
  }

  public void post(List<Event> events) {
    queue.add(events);
  }

  /** Runs a task on a thread of its own. If it throws, so does the run. */
  public Thread start(String name, Runnable task) {
    return Jvm.daemon(
        name,
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            failure = requireNonNullElse(failure, e);
          }
        });
  }

  /** Repeats a task until the returned action is run. */
  public Runnable repeat(String name, Duration pause, Runnable task) {
    AtomicBoolean wanted = new AtomicBoolean(true);
    Thread thread =
        start(
            name,
            () -> {
              while (wanted.get()) {
                task.run();
                Await.pause(pause);
              }
            });
    return () -> {
      wanted.set(false);
      LockSupport.unpark(thread);
    };
  }

  /** The next events, or none after {@code wait}. */
  public List<Event> take(Duration wait) {
    try {
      List<Event> events = queue.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
      if (failure instanceof Error error) {
        throw error;
      } else if (failure instanceof RuntimeException exception) {
        throw exception;
      }
      return requireNonNullElse(events, List.of());
    } catch (InterruptedException e) {
      throw Await.stopped();
    }
  }

  public boolean isEmpty() {
    return queue.isEmpty();
  }
}
