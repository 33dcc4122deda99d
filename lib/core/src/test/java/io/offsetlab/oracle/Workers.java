package io.offsetlab.oracle;

import java.util.HashMap;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The threads that a design hands its records to. Closing abandons the records that have not begun,
 * so a lab that stops the loop too soon causes a loss that shows.
 */
final class Workers implements AutoCloseable {
  private static final long SHORT_DELAY_MILLIS = 10;

  private final Member member;
  private final Function<ConsumerRecord<String, String>, Executor> executors;
  private final Runnable shutdown;
  private final Map<Integer, CompletableFuture<Void>> lastOfPartition = new HashMap<>();
  private volatile boolean closed;

  Workers(Member member) {
    this.member = member;
    int threads = member.subject().settings().threads();
    switch (member.design().shape) {
      case POOL -> {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        executors = record -> pool;
        shutdown = pool::shutdown;
      }
      case SCHEDULER -> {
        ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(threads);
        scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        executors =
            record -> task -> scheduler.schedule(task, delay(record), TimeUnit.MILLISECONDS);
        shutdown = scheduler::shutdown;
      }
      case TIMER -> {
        Timer timer = new Timer("delays");
        executors = record -> task -> timer.schedule(timerTask(task), delay(record));
        shutdown = timer::cancel;
      }
      default -> {
        executors = record -> task -> chain(record.partition(), task);
        shutdown = () -> {};
      }
    }
  }

  /** The result completes once the record is processed, or with what that threw. */
  CompletableFuture<Void> submit(ConsumerRecord<String, String> record) {
    return CompletableFuture.runAsync(
        () -> {
          if (!closed) {
            member.process(record);
          }
        },
        executors.apply(record));
  }

  /** Keeps each partition in order, on CompletableFuture's own threads. */
  private void chain(int partition, Runnable task) {
    lastOfPartition.compute(
        partition,
        (key, last) -> last == null ? CompletableFuture.runAsync(task) : last.thenRunAsync(task));
  }

  private long delay(ConsumerRecord<String, String> record) {
    return member.isOdd(record) ? member.subject().settings().delayMillis() : SHORT_DELAY_MILLIS;
  }

  static TimerTask timerTask(Runnable task) {
    return new TimerTask() {
      @Override
      public void run() {
        task.run();
      }
    };
  }

  @Override
  public void close() {
    closed = true;
    shutdown.run();
  }
}
