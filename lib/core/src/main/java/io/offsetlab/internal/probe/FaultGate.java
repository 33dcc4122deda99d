package io.offsetlab.internal.probe;

import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Holding;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The points that a process passes, and the faults that fire there. Counting, journalling and
 * firing share the recorder's lock, so no thread slips an effect past a fault.
 */
final class FaultGate {
  /** The exit status of a process that the halt fault stopped. */
  private static final int HALTED = 137;

  private static final long WAIT_STEP_NANOS = 500_000;

  private final Recorder recorder;
  private final ChildConfig config;
  private final SharedCounters counters;
  private final List<FaultSpec> faults;

  /** Faults that are due, but can only happen inside the next call of process(). */
  private final Deque<Integer> deferred = new ArrayDeque<>();

  /** Records whose effect has begun here and not ended, if a fault needs to count them. */
  private final Set<RecordId> underWay = new HashSet<>();

  FaultGate(Recorder recorder) {
    this.recorder = recorder;
    this.config = recorder.config;
    this.counters = recorder.counters;
    this.faults = config.faults();
  }

  boolean hasAny(Predicate<FaultSpec> wanted) {
    return faults.stream().anyMatch(wanted);
  }

  /** What commitSync may wait, if that has to be less than it asks for. */
  Optional<Duration> commitLimit(@Nullable Object asked) {
    boolean due =
        !faults.isEmpty()
            && IntStream.range(0, faults.size())
                .anyMatch(
                    i ->
                        faults.get(i).action() == Action.TIME_OUT
                            && (faults.get(i).everyTime() || !counters.isClaimed(i)));
    return Optional.of(FaultSpec.SHORT_TIMEOUT)
        .filter(limit -> due && !(asked instanceof Duration own && own.compareTo(limit) <= 0));
  }

  void beforeEffect(RecordId record) {
    if (faults.isEmpty()) {
      return;
    }
    GroupPartition partition = record.log().partition();
    boolean isFirstReading =
        partition.topic().equals(config.names().topic())
            && partition.group().equals(config.names().group());
    List<Integer> reached = new ArrayList<>();
    synchronized (recorder) {
      while (!deferred.isEmpty()) {
        reach(deferred.remove(), reached);
      }
      underWay.add(record);
      // Other members' effects may end in between, so the count can step over n.
      long number = counters.effects() + underWay.size();
      reachAll(
          fault ->
              fault.trigger() == Trigger.BEFORE_RECORD
                  ? fault.at() <= number
                  : fault.trigger() == Trigger.AT_OFFSET
                      && isFirstReading
                      && fault.partition() == partition.number()
                      && fault.at() == record.offset(),
          reached);
      if (reached.stream().anyMatch(index -> faults.get(index).action() == Action.EXCEPTION)) {
        underWay.remove(record);
      }
    }
    takeEffect(reached);
  }

  void effectFailed(RecordId record) {
    synchronized (recorder) {
      underWay.remove(record);
    }
  }

  /**
   * Counts records whose call has returned, all at once, and fires the faults that are due after
   * them. They are processed now if {@code confirmed}, and otherwise when their futures say so.
   */
  void afterEffects(List<RecordId> records, boolean confirmed) {
    afterEffects(records, confirmed, any -> true);
  }

  void afterEffects(List<RecordId> records, boolean confirmed, Predicate<FaultSpec> canFire) {
    List<Integer> reached = new ArrayList<>();
    synchronized (recorder) {
      for (int i = 0; confirmed && i < records.size(); i++) {
        recorder.write(Phase.DONE, records.get(i), "");
      }
      if (faults.isEmpty()) {
        return;
      }
      for (RecordId record : records) {
        long effects = counters.countEffect();
        underWay.remove(record);
        reachAll(
            fault -> fault.isDueAt(Trigger.AFTER_RECORDS, effects) && canFire.test(fault), reached);
      }
    }
    takeEffect(reached);
  }

  /** A call has returned, a marked point is passed, or partitions are being revoked. */
  void passed(Trigger trigger, String place) {
    List<Integer> reached = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultSpec fault = faults.get(i);
      if (fault.trigger() == trigger
          && fault.place().equals(place)
          && counters.countPass(i) == fault.at()) {
        synchronized (recorder) {
          reach(i, reached);
        }
      }
    }
    takeEffect(reached);
  }

  void sent(long sends) {
    synchronized (recorder) {
      reachAll(fault -> fault.isDueAt(Trigger.AFTER_SENDS, sends), new ArrayList<>());
    }
  }

  void commitAcknowledged() {
    long commits = counters.countCommit();
    IntStream.range(0, faults.size())
        .filter(i -> faults.get(i).isDueAt(Trigger.AFTER_COMMITS, commits))
        .forEach(this::reachOrDefer);
  }

  /** The lab keeps the time, as it alone can tell which process is worth the fault. */
  void startTimers() {
    for (int i = 0; i < faults.size(); i++) {
      int index = i;
      if (faults.get(i).trigger() == Trigger.AFTER_TIME) {
        Jvm.daemon(
            "timer",
            () -> {
              while (!counters.isAimedAt(index, recorder.process)) {
                if (recorder.isOver()) {
                  return;
                }
                LockSupport.parkNanos(4 * WAIT_STEP_NANOS);
              }
              reachOrDefer(index);
            });
      }
    }
  }

  private void reachOrDefer(int index) {
    synchronized (recorder) {
      if (faults.get(index).action().needsProcessCall()) {
        deferred.add(index);
      } else {
        reach(index, new ArrayList<>());
      }
    }
  }

  private void reachAll(Predicate<FaultSpec> isDue, List<Integer> reached) {
    for (int i = 0; i < faults.size(); i++) {
      if (isDue.test(faults.get(i))) {
        reach(i, reached);
      }
    }
  }

  private void reach(int index, List<Integer> reached) {
    FaultSpec fault = faults.get(index);
    if (!recorder.isOver() && (counters.claim(index) == 1 || fault.everyTime())) {
      reached.add(index);
      if (fault.commitWait() == null) {
        fire(index);
      }
    }
  }

  /** Holds the lock, and so every thread of the user's, until the lab has done its part. */
  private void fire(int index) {
    Action action = faults.get(index).action();
    long releases = counters.releases(config.member());
    recorder.unconfirmed.confirm();
    recorder.write(time -> new Fired(time, recorder.process, index));
    if (action == Action.HALT && !recorder.isOutside) {
      Lifeline.halt(HALTED);
    }
    // A kill is never released: the lab's SIGKILL finds the process here.
    waitWhile(
        () ->
            counters.releases(config.member()) == releases
                || (action.isSignal() && recorder.running()));
  }

  private void waitWhile(BooleanSupplier condition) {
    while (!recorder.isOver() && condition.getAsBoolean()) {
      LockSupport.parkNanos(WAIT_STEP_NANOS);
    }
  }

  /** Holds, stalls and exceptions happen outside the lock, as they concern this thread alone. */
  private void takeEffect(List<Integer> reached) {
    boolean throwing = false;
    for (int index : reached) {
      FaultSpec fault = faults.get(index);
      if (fault.commitWait() != null) {
        long end = System.nanoTime() + fault.commitWait().toNanos();
        recorder.write(time -> new Holding(time, recorder.process, index));
        waitWhile(
            () -> !counters.isAimedAt(index, recorder.process) && System.nanoTime() - end < 0);
        synchronized (recorder) {
          fire(index);
        }
      }
      if (fault.action() == Action.STALL) {
        Recorder.sleep(fault.length());
      }
      throwing |= fault.action() == Action.EXCEPTION;
    }
    if (throwing) {
      throw new InjectedFault();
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
