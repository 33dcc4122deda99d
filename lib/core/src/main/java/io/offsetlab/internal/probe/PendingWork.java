package io.offsetlab.internal.probe;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether a process may still do something with a record: a thread is at work in the user's
 * code, or an executor or timer holds a one-off task. What only ticks is pending if it can reach a
 * record, as a periodic flush can, and then only until it has ticked once to no effect.
 */
final class PendingWork {
  private static final Pattern IN_EFFECT = Pattern.compile("probe\\.(LoopWork|HandlerCalls)\\.");
  private static final Pattern IN_POOL = Pattern.compile("ThreadPoolExecutor\\.runWorker");
  private static final Pattern ON_QUEUE =
      Pattern.compile("^java\\.util\\.concurrent\\.[\\w$]*(Queue|Deque)\\.(take|poll)");
  private static final Pattern ON_SOCKETS =
      Pattern.compile("^sun\\.nio\\.ch\\.\\w*Selector|\\.accept0?$");

  /** A task due later than this, such as the expiry of a pooled connection, counts as a tick. */
  private static final long FAR_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final int OBJECTS_TO_A_POOL = 100;
  private static final int OBJECTS_TO_A_RECORD = 20_000;

  private final Recorder recorder;
  private final Predicate<String> isUserClass;
  private final Predicate<Object> isRecord;
  private final Set<Thread> pollers = ConcurrentHashMap.newKeySet();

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

  /** Leaves out the calling thread, as whether it is at work shows in its polls. */
  void polling(boolean polls) {
    if (polls) {
      pollers.add(Thread.currentThread());
    } else {
      pollers.remove(Thread.currentThread());
    }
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
                pollers.contains(thread)
                    || thread.getName().startsWith(Lifeline.THREAD_PREFIX)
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
        Stacks.has(stack, IN_POOL) && !Stacks.has(stack, ON_SOCKETS)
            ? Stacks::isUserClass
            : isUserClass;
    return Stream.of(stack).anyMatch(frame -> counts.test(frame.getClassName()));
  }

  private boolean isWaitingToWork(Thread thread, StackTraceElement[] stack) {
    if (thread.getState() == Thread.State.TIMED_WAITING
        && isUsers(stack)
        && hasYetToTick(thread, Reflect.waits(thread))) {
      return true;
    }
    String type = thread.getClass().getSimpleName();
    if (type.equals("TimerThread")) {
      Object[] heap = (Object[]) Reflect.required(Reflect.required(thread, "queue"), "queue");
      return Stream.of(heap.clone())
              .filter(Objects::nonNull)
              .filter(this::isTimerTaskPending)
              .count()
          > 0;
    }
    if (type.equals("DelayScheduler")) {
      // From JDK 25, delayed futures wait here. So do sleeping virtual threads, in a pool of their
      // own.
      ForkJoinPool pool = (ForkJoinPool) Reflect.required(thread, "pool");
      return !pool.getFactory().getClass().getName().contains("VirtualThread")
          && (Long) Reflect.call(pool, "getDelayedTaskCount") > 0;
    }
    return Stacks.has(stack, IN_POOL)
        && Reflect.reachable(
                    thread, ThreadPoolExecutor.class::isInstance, name -> false, OBJECTS_TO_A_POOL)
                .stream()
                .flatMap(pool -> Stream.of(((ThreadPoolExecutor) pool).getQueue().toArray()))
                .filter(this::isQueuedTaskPending)
                .count()
            > 0;
  }

  private boolean isTimerTaskPending(Object task) {
    long due = (Long) Reflect.required(task, "nextExecutionTime");
    boolean scheduled = Reflect.required(task, "state").equals(1);
    boolean once = Reflect.required(task, "period").equals(0L);
    return scheduled
        && ((once && due - System.currentTimeMillis() < FAR_MILLIS) || hasYetToTick(task, due));
  }

  private boolean isQueuedTaskPending(Object task) {
    if (!(task instanceof RunnableScheduledFuture<?> scheduled)) {
      return true;
    }
    boolean soon =
        !scheduled.isPeriodic() && scheduled.getDelay(TimeUnit.MILLISECONDS) < FAR_MILLIS;
    return !scheduled.isDone()
        && (soon || hasYetToTick(task, (Long) Reflect.field(task, "time").orElse(0L)));
  }

  /** Takes any number that changes with each tick. */
  private boolean hasYetToTick(Object ticker, long tick) {
    return ticks
        .computeIfAbsent(
            ticker,
            first ->
                Reflect.reachable(ticker, isRecord, isUserClass, OBJECTS_TO_A_RECORD).isPresent()
                    ? OptionalLong.of(tick)
                    : OptionalLong.empty())
        .equals(OptionalLong.of(tick));
  }
}
