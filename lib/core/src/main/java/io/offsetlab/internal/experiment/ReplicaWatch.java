package io.offsetlab.internal.experiment;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Writes each change to partition 0's replicas into the history: log ends, ISR and leader. */
final class ReplicaWatch implements AutoCloseable {
  private static final Duration LOG_STEP = Duration.ofMillis(10);
  private static final Duration STATE_STEP = Duration.ofMillis(50);

  /** Reading logs again and again slows a run, so it is done only for short ones with faults. */
  private static final int MOST_RECORDS_FOLLOWED = 5_000;

  private final Arena arena;
  private final List<Thread> threads = new ArrayList<>();
  private final List<Integer> holders;
  private volatile boolean closed;

  ReplicaWatch(Arena arena) {
    this.arena = arena;
    this.holders = arena.replication().awaitLeader().all();
    sample();
    if (!arena.plan().faults.isEmpty() && arena.plan().records <= MOST_RECORDS_FOLLOWED) {
      threads.add(Jvm.daemon("replica-logs", () -> repeat(this::sampleLogs, LOG_STEP)));
    }
    if (arena.plan().hasSteps()) {
      threads.add(Jvm.daemon("replica-state", () -> repeat(this::sampleState, STATE_STEP)));
    }
  }

  private void repeat(Runnable sampler, Duration step) {
    try {
      while (!closed) {
        sampler.run();
        Await.pause(step);
      }
    } catch (LabException ignored) {
      // Closed, or a broker died unasked, which the run itself reports.
    }
  }

  void sample() {
    sampleLogs();
    sampleState();
  }

  private synchronized void sampleLogs() {
    for (int broker : holders) {
      arena
          .replication()
          .log(broker, 0)
          .ifPresent(log -> arena.chronicle().changed(Kind.LOG_END, broker, log.end(), ""));
    }
  }

  private void sampleState() {
    Brokers brokers = arena.cluster().brokers();
    if (brokers.anyRunning()) {
      brokers
          .peek(arena.topic().name())
          .map(partitions -> partitions.get(0))
          .ifPresent(arena.chronicle()::saw);
    }
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }
}
