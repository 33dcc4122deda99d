package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Work;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether a process may still do something with a record: a thread is at work in the user's
 * code, or an executor or timer holds a one-off task. What only ticks is pending if it can reach an
 * unfinished record, as a periodic flush can: until it has ticked once to no effect, or for as long
 * as it can reach a loop's Work too.
 */
final class PendingWork {
  private static final Pattern IN_EFFECT = Pattern.compile("probe\\.(LoopWork|HandlerCalls)\\.");

  private static final Pattern ON_QUEUE =
      Pattern.compile("^java\\.util\\.concurrent\\.[\\w$]*(Queue|Deque)\\.(take|poll)");
  private static final Pattern ON_SOCKETS =
      Pattern.compile("^sun\\.nio\\.ch\\.\\w*Selector|\\.accept0?$");

  private static final Pattern ON_PERMIT = Pattern.compile("Semaphore\\.acquire");

  /** A task due later than this, such as the expiry of a pooled connection, counts as a tick. */
  private static final long FAR_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final int OBJECTS_TO_A_RECORD = 20_000;

  private final Recorder recorder;
  final Predicate<String> isUserClass;
  private final Predicate<Object> isRecord;

  /** Where each thread was before any record had come, and so where it is not at work on one. */
  private final Set<List<Object>> idlePlaces = new HashSet<>();

  /** For each ticker that can reach a record, its count of ticks at the last activity. */
  private final IdentityHashMap<Object, OptionalLong> ticks = new IdentityHashMap<>();

  private long ticksSince;
  private volatile boolean recordsHaveCome;

  PendingWork(Recorder recorder, Predicate<String> isUserClass, Predicate<Object> isRecord) {
    this.recorder = recorder;
    this.isUserClass = isUserClass;
    this.isRecord = isRecord;
  }

  /** Called before each batch is handed to the subject. */
  void recordsAreComing() {
    if (!recordsHaveCome) {
      any(false);
      recordsHaveCome = true;
    }
  }

  /** Without {@code alsoWaiting}, only what is being done at this moment counts. */
  synchronized boolean any(boolean alsoWaiting) {
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    Reflect.virtualThreads().forEach(thread -> stacks.put(thread, thread.getStackTrace()));
    stacks
        .keySet()
        .removeIf(
            thread ->
                // Whether a thread that polls is at work shows in its polls.
                recorder.pollers.contains(thread)
                    || thread.getName().startsWith(Jvm.THREAD_PREFIX)
                    || thread.getName().startsWith("VirtualThread-"));
    if (!recordsHaveCome) {
      stacks.forEach((thread, stack) -> idlePlaces.add(List.of(thread, List.of(stack))));
      return false;
    }
    if (ticksSince != recorder.activity()) {
      ticksSince = recorder.activity();
      ticks.clear();
    }
    // Every thread is looked at, so that all tickers are counted from the same moment.
    return stacks.entrySet().stream()
                .filter(
                    each ->
                        isAtWork(each.getKey(), each.getValue())
                            || (alsoWaiting && isWaitingToWork(each.getKey(), each.getValue())))
                .count()
            > 0
        || !recorder.unconfirmed.isEmpty();
  }

  private boolean isAtWork(Thread thread, StackTraceElement[] stack) {
    boolean aboutToRun =
        stack.length == 0
            && thread.getState() == Thread.State.RUNNABLE
            && thread.getClass().getName().endsWith("VirtualThread");
    return aboutToRun
        || Stacks.has(stack, IN_EFFECT)
        || (isUsers(stack)
            && !Stacks.has(stack, ON_QUEUE)
            && !idlePlaces.contains(List.of(thread, List.of(stack))));
  }

  /** A pool's task may be a library's, which will call the user's code when it has its answer. */
  private boolean isUsers(StackTraceElement[] stack) {
    Predicate<String> counts =
        Stacks.has(stack, QueuedTask.IN_POOL) && !Stacks.has(stack, ON_SOCKETS)
            ? Stacks::isUserClass
            : isUserClass;
    return Stream.of(stack).anyMatch(frame -> counts.test(frame.getClassName()));
  }

  /** True if a one-off task can reach a record, even one that is finished: it may repeat it. */
  boolean hasRecordScheduled() {
    return Thread.getAllStackTraces().entrySet().stream()
        .flatMap(each -> QueuedTask.of(each.getKey(), each.getValue()))
        .anyMatch(
            queued ->
                queued.task().equals(QueuedTask.UNSEEN)
                    || (queued.once() && reaches(queued.task(), isRecord)));
  }

  private boolean isWaitingToWork(Thread thread, StackTraceElement[] stack) {
    boolean pending = false;
    if (thread.getState() == Thread.State.TIMED_WAITING && isUsers(stack)) {
      // A worker that waits for a batch to fill has that batch in a variable, out of sight.
      boolean lingers = !idlePlaces.contains(List.of(thread, List.of(stack)));
      pending = hasYetToTick(thread, Reflect.waits(thread), () -> lingers || holdsRecord(thread));
    } else if (Stacks.has(stack, ON_PERMIT) && isUsers(stack)) {
      pending = holdsRecord(thread);
    }
    for (QueuedTask queued : QueuedTask.of(thread, stack).toList()) {
      Object task = queued.task();
      pending |=
          (queued.once() && queued.dueInMillis() < FAR_MILLIS)
              || hasYetToTick(task, queued.tick(), () -> holdsRecord(task))
              || (requireNonNull(ticks.get(task)).isPresent()
                  && holdsRecord(task)
                  && canProcess(task));
    }
    return pending;
  }

  /** Takes any number that changes with each tick. */
  private boolean hasYetToTick(Object ticker, long tick, BooleanSupplier matters) {
    OptionalLong now = OptionalLong.of(tick);
    return ticks
        .computeIfAbsent(ticker, first -> matters.getAsBoolean() ? now : OptionalLong.empty())
        .equals(now);
  }

  private boolean holdsRecord(Object holder) {
    return reaches(holder, object -> isRecord.test(object) && !recorder.isFinished(object));
  }

  private boolean reaches(Object root, Predicate<Object> wanted) {
    return Reflect.reachable(root, wanted, isUserClass, any -> true, OBJECTS_TO_A_RECORD)
        .isPresent();
  }

  /** Not by way of a collection: what counts a buffer of tasks does not run them. */
  private boolean canProcess(Object task) {
    Predicate<Object> enters = object -> !(object instanceof Collection || object instanceof Map);
    return Reflect.reachable(task, Work.class::isInstance, isUserClass, enters, OBJECTS_TO_A_RECORD)
        .isPresent();
  }
}
