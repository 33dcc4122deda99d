package io.offsetlab.internal.probe;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Evidence;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Refused;
import io.offsetlab.internal.history.Event.Threw;
import io.offsetlab.internal.history.Event.Unjudged;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.journal.JournalWriter;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Journals what a process does and fires its faults. Counting, journalling and firing share one
 * lock, so no thread slips an effect past a fault. It knows no Kafka class, and so serves lambdas
 * and whole programs alike.
 */
final class Recorder {
  /** The exit status of a process that the halt fault stopped. */
  private static final int HALTED = 137;

  private static final long WAIT_STEP_NANOS = 500_000;
  private static final int MOST_TRACES = 20;

  final ChildConfig config;
  final int process;
  final SharedCounters counters;
  final UnconfirmedEffects unconfirmed = new UnconfirmedEffects(this);

  private final FaultSpec[] faults;
  private final JournalWriter journal;
  private final Set<Object> said = new HashSet<>();
  private final Counts finished = new Counts();

  /** Faults that are due, but can only happen inside the next call of process(). */
  private final Deque<Integer> deferred = new ArrayDeque<>();

  private volatile boolean terminating;
  private volatile long activity;
  private volatile long unfinished;
  private long lastTime;
  private int traces;

  Recorder(ChildConfig config) {
    this.config = config;
    this.process = config.process();
    this.faults = config.faults().toArray(FaultSpec[]::new);
    this.journal = new JournalWriter(Path.of(config.journal()));
    this.counters = SharedCounters.open(Path.of(config.counters()));
  }

  boolean running() {
    return !terminating && !counters.stopping();
  }

  void sigtermArrived() {
    terminating = true;
  }

  /** The time of the latest event about a record; 0 before the first. */
  long activity() {
    return activity;
  }

  /** True if more records were fetched than were finished with. */
  boolean hasUnfinished() {
    return unfinished > 0;
  }

  /** True for a ConsumerRecord that needs nothing more. With a sink, only that can tell. */
  synchronized boolean isFinished(Object record) {
    if (config.judgedBySink()
        || config.names().groups().size() > 1
        || !record.getClass().getName().endsWith(".ConsumerRecord")) {
      return false;
    }
    Log log =
        new Log(
            ConsumerWatch.partitionOf(record, config.names().group()), ConsumerWatch.epoch(record));
    return ConsumerWatch.offset(record) >= 0 && finished.get(log, ConsumerWatch.offset(record)) > 0;
  }

  /** Journals an event, at a time that is later than every earlier one's. */
  synchronized void write(java.util.function.LongFunction<Event> atTime) {
    lastTime = Math.max(Event.now(), lastTime + 1);
    Event event = atTime.apply(lastTime);
    try {
      journal.append(event);
    } catch (UncheckedIOException e) {
      // The loop might swallow the exception, and its effects would then go unseen.
      System.err.println(e.getMessage());
      Lifeline.halt(Lifeline.JOURNAL_FAILED);
    }
    if (event instanceof Handling handling) {
      activity = lastTime;
      if (handling.phase() == Phase.DONE || handling.phase() == Phase.SKIP) {
        unfinished = unfinished - 1;
        finished.increment(handling.log(), handling.offset());
      }
    } else if (event instanceof Fetch fetch) {
      activity = lastTime;
      unfinished = unfinished + fetch.end() - fetch.offset();
    }
  }

  void write(Phase phase, RecordId record, String detail) {
    write(time -> new Handling(time, process, phase, record.log(), record.offset(), detail));
  }

  synchronized void untraced(Evidence evidence, String name) {
    if (said.add(name)) {
      write(time -> new Untraced(time, process, evidence, name));
    }
  }

  synchronized void unjudged(Reading reading, boolean byGroup) {
    if (said.add(reading)) {
      write(time -> new Unjudged(time, process, reading, byGroup));
    }
  }

  synchronized boolean wasUnjudged(Reading reading) {
    return said.contains(reading);
  }

  /** Journals the first exception of each class, other than the lab's own. */
  synchronized void threw(Throwable failure) {
    if (!InjectedFault.caused(failure)
        && !counters.stopping()
        && said.add(failure.getClass())
        && traces++ < MOST_TRACES) {
      write(time -> new Threw(time, process, Stacks.describe(failure)));
    }
  }

  /** Has every thread that dies of an exception journalled, and printed as usual. */
  void watchUncaught() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          if (thread.getName().startsWith(Lifeline.THREAD_PREFIX)) {
            write(
                time ->
                    new Refused(time, process, "The lab failed to watch its subject: " + failure));
          }
          threw(failure);
          failure.printStackTrace(System.err);
        });
  }

  void failed(RecordId record, Throwable failure) {
    write(
        Phase.FAILED,
        record,
        InjectedFault.caused(failure) ? "" : failure.getClass().getSimpleName());
  }

  /**
   * Fires the faults that are due before a record's effect, then spends the work time. False if
   * interrupted.
   */
  boolean work(RecordId record) {
    if (faults.length > 0) {
      List<FaultSpec> fired = new ArrayList<>();
      GroupPartition partition = record.log().partition();
      synchronized (this) {
        while (!deferred.isEmpty()) {
          fire(deferred.remove(), fired);
        }
        if (partition.topic().equals(config.names().topic())
            && partition.group().equals(config.names().group())) {
          fireDue(Trigger.AT_OFFSET, partition.number(), record.offset(), fired);
        }
      }
      takeEffect(fired);
    }
    if (config.workTime().isZero()) {
      return true;
    }
    write(Phase.BEGIN, record, "");
    return sleep(config.workTime());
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

  /**
   * Counts records whose call has returned, all at once, and fires the faults that are due after
   * them. They are processed now if {@code confirmed}, and otherwise when their futures say so.
   */
  void returned(List<RecordId> records, boolean confirmed) {
    List<FaultSpec> fired = new ArrayList<>();
    synchronized (this) {
      for (int i = 0; confirmed && i < records.size(); i++) {
        write(Phase.DONE, records.get(i), "");
      }
      for (int i = 0; i < records.size(); i++) {
        fireDue(Trigger.AFTER_RECORDS, 0, counters.countEffect(), fired);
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
    fireDue(Trigger.AFTER_SENDS, 0, sends, new ArrayList<>());
  }

  synchronized void commitAcknowledged() {
    long commits = counters.countCommit();
    for (int i = 0; i < faults.length; i++) {
      if (faults[i].trigger() == Trigger.AFTER_COMMITS && faults[i].at() == commits) {
        fireOrDefer(i);
      }
    }
  }

  /** The lab keeps the time, as it alone can tell which process is worth the fault. */
  void startTimers() {
    for (int i = 0; i < faults.length; i++) {
      int index = i;
      if (faults[i].trigger() == Trigger.AFTER_TIME) {
        Lifeline.daemon(
            "timer",
            () -> {
              while (!counters.isAimedAt(index, process)) {
                LockSupport.parkNanos(4 * WAIT_STEP_NANOS);
              }
              fireOrDefer(index);
            });
      }
    }
  }

  private synchronized void fireOrDefer(int index) {
    if (faults[index].action().needsProcessCall()) {
      deferred.add(index);
    } else {
      fire(index, new ArrayList<>());
    }
  }

  private void fireDue(Trigger trigger, int partition, long at, List<FaultSpec> fired) {
    for (int i = 0; i < faults.length; i++) {
      if (faults[i].trigger() == trigger
          && faults[i].at() == at
          && faults[i].partition() == partition) {
        fire(i, fired);
      }
    }
  }

  /** Holds the lock, and so every thread of the user's, until the lab has done its part. */
  private void fire(int index, List<FaultSpec> fired) {
    FaultSpec fault = faults[index];
    if (counters.stopping() || (counters.claim(index) > 1 && !fault.everyTime())) {
      return;
    }
    long releases = counters.releases(config.member());
    unconfirmed.confirm();
    write(time -> new Fired(time, process, index));
    if (fault.action() == Action.HALT) {
      Lifeline.halt(HALTED);
    }
    // A kill is never released: the lab's SIGKILL finds the process here.
    while (!counters.stopping()
        && (counters.releases(config.member()) == releases
            || (fault.action() == Action.TERMINATE && running()))) {
      LockSupport.parkNanos(WAIT_STEP_NANOS);
    }
    fired.add(fault);
  }

  /** Stalls and exceptions happen outside the lock, as they concern the calling thread alone. */
  private static void takeEffect(List<FaultSpec> fired) {
    if (!fired.isEmpty()) {
      fired.stream()
          .filter(fault -> fault.action() == Action.STALL)
          .forEach(fault -> sleep(fault.length()));
      if (fired.stream().anyMatch(fault -> fault.action() == Action.EXCEPTION)) {
        throw new InjectedFault();
      }
    }
  }

  /** What the exception fault throws. */
  static final class InjectedFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    InjectedFault() {
      super("thrown on purpose by Fault.exception()");
    }

    static boolean caused(Throwable failure) {
      return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
          .limit(10)
          .anyMatch(InjectedFault.class::isInstance);
    }
  }
}
