package io.offsetlab.internal.probe;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Evidence;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Refused;
import io.offsetlab.internal.history.Event.Threw;
import io.offsetlab.internal.history.Event.Unjudged;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.journal.JournalWriter;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.support.Jvm;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Journals what a process does. It knows no Kafka class, and so serves lambdas and whole programs
 * alike.
 */
final class Recorder {
  private static final int MOST_TRACES = 20;

  final ChildConfig config;
  final int process;
  final SharedCounters counters;
  final UnconfirmedEffects unconfirmed = new UnconfirmedEffects(this);

  final FaultGate gate;
  final WorkTime workTime;

  /** The threads that poll a consumer that is still open. */
  final Set<Thread> pollers = ConcurrentHashMap.newKeySet();

  final PointNotes points = new PointNotes(this);

  /** True in the lab's own JVM, where a crash is no reason to halt. */
  final boolean isOutside;

  /**
   * True once the process is dead, if this is outside it; or once its JVM is free for another task.
   */
  volatile boolean ended;

  private final java.util.function.Consumer<Event> journal;
  private final Set<Object> said = new HashSet<>();
  private final Counts finished = new Counts();

  private volatile boolean terminating;
  private volatile long activity;
  private volatile long unfinished;
  private long lastTime;
  private int traces;

  Recorder(ChildConfig config) {
    this(
        config,
        SharedCounters.open(Path.of(config.counters())),
        new JournalWriter(Path.of(config.journal()))::append,
        false);
  }

  Recorder(
      ChildConfig config,
      SharedCounters counters,
      java.util.function.Consumer<Event> journal,
      boolean isOutside) {
    this.config = config;
    this.process = config.process();

    this.journal = journal;
    this.counters = counters;
    this.isOutside = isOutside;
    this.gate = new FaultGate(this);
    this.workTime = new WorkTime(config.workTime(), System::nanoTime, Recorder::sleep);
  }

  boolean isOver() {
    return ended || counters.stopping();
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
    if (ended && !isOutside) {
      return;
    }
    lastTime = Math.max(Event.now(), lastTime + 1);
    Event event = atTime.apply(lastTime);
    try {
      journal.accept(event);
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
    if (!FaultGate.InjectedFault.caused(failure)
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
          if (thread.getName().startsWith(Jvm.THREAD_PREFIX)) {
            write(
                time ->
                    new Refused(time, process, "The lab failed to watch its subject: " + failure));
          }
          threw(failure);
          failure.printStackTrace(System.err);
        });
  }

  void failed(RecordId record, Throwable failure) {
    gate.effectFailed(record);
    write(
        Phase.FAILED,
        record,
        FaultGate.InjectedFault.caused(failure) ? "" : failure.getClass().getSimpleName());
  }

  /**
   * Fires the faults that are due before a record's effect, then spends the work time. False if
   * interrupted.
   */
  boolean work(RecordId record) {
    points.note(Trigger.BEFORE_RECORD, "");
    gate.beforeEffect(record);
    if (config.workTime().isZero()) {
      return true;
    }
    write(Phase.BEGIN, record, "");
    return workTime.spend();
  }

  /** A call has returned, a marked point is passed, or a consumer polls again after a batch. */
  void passed(Trigger trigger, String place) {
    points.note(trigger, place);
    gate.passed(trigger, place);
  }

  static boolean sleep(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
