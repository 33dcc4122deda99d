package io.offsetlab.internal.experiment;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes each change to partition 0's replicas into the history: log ends, ISR and leader. */
final class ReplicaWatch implements AutoCloseable {
  private static final Duration LOG_STEP = Duration.ofMillis(10);
  private static final Duration STATE_STEP = Duration.ofMillis(50);

  /** Reading a longer log again and again would slow the run that it measures. */
  private static final int MOST_RECORDS_FOLLOWED = 5_000;

  private final Arena arena;
  private final Map<String, Object> lastSeen = new ConcurrentHashMap<>();
  private final List<Thread> threads = new ArrayList<>();
  private final List<Integer> holders;
  private volatile boolean closed;

  ReplicaWatch(Arena arena) {
    this.arena = arena;
    this.holders = arena.replication().awaitLeader().all();
    sample();
    if (arena.plan().records <= MOST_RECORDS_FOLLOWED) {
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
          .ifPresent(log -> note(Kind.LOG_END, "log " + broker, broker, log.end(), ""));
    }
  }

  private void sampleState() {
    Brokers brokers = arena.cluster().brokers();
    if (brokers.anyRunning()) {
      brokers
          .peek(arena.topic().name())
          .map(partitions -> partitions.get(0))
          .ifPresent(
              replicas -> {
                note(Kind.ISR, "isr", -1, -1, replicas.inSync().toString());
                note(Kind.LEADER, "leader", replicas.leader(), -1, "");
              });
    }
  }

  private void note(Kind kind, String subject, int broker, long offset, String text) {
    List<Object> value = List.of(broker, offset, text);
    if (!value.equals(lastSeen.put(subject, value))) {
      arena.chronicle().add(new Event(kind, Event.now(), 0, broker, 0, offset, -1, text));
    }
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }
}
