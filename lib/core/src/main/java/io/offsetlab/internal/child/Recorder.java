package io.offsetlab.internal.child;

import io.offsetlab.internal.child.FaultSpec.Action;
import io.offsetlab.internal.child.FaultSpec.Trigger;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.JournalWriter;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.journal.Tally;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Journals what a process does and fires its faults. Counting, journalling and firing share one
 * lock, so no thread slips an effect past a fault. It knows no Kafka class, and so serves lambdas
 * and whole programs alike.
 */
final class Recorder {
  /** The exit status of a process that the halt fault stopped. */
  private static final int HALTED = 137;

  private static final long WAIT_STEP_NANOS = 500_000;

  private final Orders orders;
  private final FaultSpec[] faults;
  private final JournalWriter journal;
  private final Tally tally;

  /** Faults that are due, but can only happen inside the next call of process(). */
  private final Deque<Integer> deferred = new ArrayDeque<>();

  private volatile boolean terminating;
  private volatile long activity;

  Recorder(Orders orders) {
    this.orders = orders;
    this.faults = orders.faults().toArray(FaultSpec[]::new);
    this.journal = new JournalWriter(Path.of(orders.journal()));
    this.tally = Tally.open(Path.of(orders.tally()));
  }

  Orders orders() {
    return orders;
  }

  boolean running() {
    return !terminating && !tally.stopping();
  }

  /** True once the lab has ended the run. */
  boolean stopping() {
    return tally.stopping();
  }

  void sigtermArrived() {
    terminating = true;
  }

  /** The time of the latest event about a record. */
  long activity() {
    return activity;
  }

  void mark(Kind kind, String text) {
    mark(kind, Event.now(), -1, -1, -1, -1, text);
  }

  synchronized void mark(
      Kind kind, long time, int client, int partition, long offset, long end, String text) {
    long written;
    try {
      written = journal.append(kind, time, client, partition, offset, end, text);
    } catch (UncheckedIOException e) {
      // The loop might swallow the exception, and its effects would then go unseen.
      System.err.println(e.getMessage());
      Lifeline.halt(Lifeline.JOURNAL_FAILED);
      throw e;
    }
    if (kind.isPerRecord()) {
      activity = written;
    }
    if (kind == Kind.FETCH || kind == Kind.SENT) {
      tally.batchArrived(written);
    }
  }

  void record(Kind kind, int partition, long offset, String text) {
    mark(kind, Event.now(), -1, partition, offset, -1, text);
  }

  /**
   * Fires the faults that are due before a record's effect, then spends the work time. False if
   * interrupted.
   */
  boolean work(int partition, long offset) {
    beforeEffect(partition, offset);
    if (orders.workTime().isZero()) {
      return true;
    }
    record(Kind.BEGIN, partition, offset, "");
    return sleep(orders.workTime());
  }

  private static boolean sleep(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void beforeEffect(int partition, long offset) {
    if (faults.length == 0) {
      return;
    }
    List<FaultSpec> fired = List.of();
    synchronized (this) {
      while (!deferred.isEmpty()) {
        fired = fire(deferred.remove(), fired);
      }
      fired = fireDue(Trigger.AT_OFFSET, partition, offset, fired);
    }
    takeEffect(fired);
  }

  /** Counts a record as processed, and fires the faults that are due after it. */
  void done(int partition, long offset) {
    List<FaultSpec> fired;
    synchronized (this) {
      record(Kind.DONE, partition, offset, "");
      fired = fireDue(Trigger.AFTER_RECORDS, 0, tally.countEffect(), List.of());
    }
    takeEffect(fired);
  }

  /** Counts a batch whose effects all ended at once, so that no fault can come between them. */
  void doneTogether(List<Lineage.Source> records) {
    List<FaultSpec> fired = List.of();
    synchronized (this) {
      records.forEach(record -> record(Kind.DONE, record.partition(), record.offset(), ""));
      for (int i = 0; i < records.size(); i++) {
        fired = fireDue(Trigger.AFTER_RECORDS, 0, tally.countEffect(), fired);
      }
    }
    takeEffect(fired);
  }

  /** True if a step is due after this many sends, and so the sends must settle first. */
  boolean hasStepAfter(long sends) {
    return Arrays.stream(faults)
        .anyMatch(
            f ->
                f.trigger() == Trigger.AFTER_SENDS && f.at() == sends && f.action() == Action.STEP);
  }

  synchronized void sent(long sends) {
    fireDue(Trigger.AFTER_SENDS, 0, sends, List.of());
  }

  synchronized void commitAcknowledged() {
    long commits = tally.countCommit();
    for (int i = 0; i < faults.length; i++) {
      if (faults[i].trigger() == Trigger.AFTER_COMMITS && faults[i].at() == commits) {
        fireOrDefer(i);
      }
    }
  }

  void startTimers() {
    for (int i = 0; i < faults.length; i++) {
      if (faults[i].trigger() == Trigger.AFTER_TIME) {
        int index = i;
        Lifeline.daemon("timer", () -> fireOnTime(index));
      }
    }
  }

  private void fireOnTime(int index) {
    while (tally.firstBatch() == 0) {
      LockSupport.parkNanos(2 * WAIT_STEP_NANOS);
    }
    long due = tally.firstBatch() + faults[index].at();
    for (long left = due - Event.now(); left > 0; left = due - Event.now()) {
      LockSupport.parkNanos(left);
    }
    synchronized (this) {
      fireOrDefer(index);
    }
  }

  private void fireOrDefer(int index) {
    if (faults[index].action().needsProcessCall()) {
      deferred.add(index);
    } else {
      fire(index, List.of());
    }
  }

  private List<FaultSpec> fireDue(
      Trigger trigger, int partition, long at, List<FaultSpec> earlier) {
    List<FaultSpec> fired = earlier;
    for (int i = 0; i < faults.length; i++) {
      if (faults[i].trigger() == trigger
          && faults[i].at() == at
          && faults[i].partition() == partition) {
        fired = fire(i, fired);
      }
    }
    return fired;
  }

  /** Holds the lock, and so every thread of the user's, until the lab has done its part. */
  private List<FaultSpec> fire(int index, List<FaultSpec> earlier) {
    FaultSpec fault = faults[index];
    if (tally.stopping()) {
      return earlier;
    }
    long firing = tally.claim(index);
    if (firing > 1 && !fault.everyTime()) {
      return earlier;
    }
    mark(Kind.FAULT, Event.now(), -1, -1, index, -1, "");
    if (fault.action() == Action.HALT) {
      Lifeline.halt(HALTED);
    }
    // A kill is never released: the lab's SIGKILL finds the process here.
    while (!tally.isReleased(index, firing) || (fault.action() == Action.TERMINATE && running())) {
      LockSupport.parkNanos(WAIT_STEP_NANOS);
    }
    List<FaultSpec> fired = new ArrayList<>(earlier);
    fired.add(fault);
    return fired;
  }

  /** Stalls and exceptions happen outside the lock, as they concern the calling thread alone. */
  private static void takeEffect(List<FaultSpec> fired) {
    if (fired.isEmpty()) {
      return;
    }
    for (FaultSpec fault : fired) {
      if (fault.action() == Action.STALL) {
        sleep(fault.length());
      }
    }
    if (fired.stream().anyMatch(fault -> fault.action() == Action.EXCEPTION)) {
      throw new InjectedFault();
    }
  }

  /** What the exception fault throws. */
  static final class InjectedFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    InjectedFault() {
      super("thrown on purpose by Fault.exception()");
    }
  }
}
