package io.offsetlab.internal.child;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.agent.Probe;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Does for a user's program what {@link ObservedConsumer} and {@link LoopWork} do for a loop. */
public final class ProgramProbe implements Probe {
  private static final long LOOK_NANOS = Duration.ofMillis(10).toNanos();
  private static final int MOST_LOOKS = 30;

  private final Orders orders;
  private final Recorder recorder;
  private final Lineage lineage;
  private final HandlerCalls calls;
  private final Predicate<String> isUserClass;
  private final Map<Object, ConsumerWatch> watches = new ConcurrentHashMap<>();
  private final AtomicInteger consumers = new AtomicInteger();

  /** The settings of the consumer that a thread is constructing. */
  private final ThreadLocal<String> pendingSettings = ThreadLocal.withInitial(() -> "");

  /** How deep a thread is in KafkaConsumer, whose overloads call each other in 3.x. */
  private final ThreadLocal<Deque<String>> consumerCalls = ThreadLocal.withInitial(ArrayDeque::new);

  /** The agent calls this before the program's main method. */
  public ProgramProbe() throws InterruptedException {
    Lifeline.watch();
    orders = Lifeline.nextOrders();
    recorder = new Recorder(orders);
    lineage = new Lineage(orders);
    String handler = ((Orders.Watch) orders.task()).handler();
    calls = new HandlerCalls(recorder, lineage, handler);
    // A framework's threads are forever busy on sockets, so only the handler's neighbours count as
    // the user's.
    String home = handler.replaceFirst("^((?:[^.#]+\\.){0,2}).*", "$1");
    isUserClass = name -> name.startsWith(home) && UserThreads.isUserClass(name);
    Sampler.start(recorder, watches.values(), isUserClass);
    recorder.startTimers();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(this::letHooksBegin, Lifeline.THREAD_PREFIX + "sigterm"));
  }

  /**
   * Holds a handler at a SIGTERM fault until the program's own hooks have done what they do at
   * once.
   */
  private void letHooksBegin() {
    int calmLooks = 0;
    for (int look = 0; look < MOST_LOOKS && calmLooks < 2 && !recorder.stopping(); look++) {
      LockSupport.parkNanos(LOOK_NANOS);
      calmLooks = UserThreads.anyBusy(UserThreads::isUserClass) ? 0 : calmLooks + 1;
    }
    recorder.sigtermArrived();
  }

  @Override
  public String handler() {
    return ((Orders.Watch) orders.task()).handler();
  }

  @Override
  public void refuse(String reason) {
    recorder.mark(Kind.REFUSED, reason);
    Lifeline.halt(1);
  }

  @Override
  public Map<?, ?> configure(Object definition, Map<?, ?> settings) {
    Set<?> known = (Set<?>) Reflect.call(definition, "names");
    if (!known.contains("bootstrap.servers")) {
      return settings;
    }
    Map<Object, Object> redirected = new HashMap<>(settings);
    redirected
        .keySet()
        .removeIf(key -> String.valueOf(key).matches("(bootstrap|security|sasl|ssl)\\..*"));
    if (known.contains("group.id")) {
      pendingSettings.set(
          redirected.entrySet().stream()
              .filter(setting -> known.contains(setting.getKey()) && setting.getValue() != null)
              .map(setting -> setting.getKey() + "=" + text(setting.getValue()))
              .collect(joining("\n")));
    }
    redirected.putAll(orders.connection());
    return redirected;
  }

  private static String text(Object value) {
    return value instanceof Class<?> type
        ? type.getName()
        : value.toString().strip().replace('\n', ' ');
  }

  @Override
  public void consumerCreated(Object consumer) {
    if (!watches.containsKey(consumer)) {
      int client = consumers.getAndIncrement();
      recorder.mark(Kind.CLIENT, Event.now(), client, -1, -1, -1, pendingSettings.get());
      try {
        watches.put(consumer, new ConsumerWatch(recorder, client, consumer));
      } catch (IllegalStateException unsupported) {
        refuse(String.valueOf(unsupported.getMessage()));
      }
    }
  }

  @Override
  public void consumerCalled(Object consumer, String method, @Nullable Object[] arguments) {
    ConsumerWatch watch = watches.get(consumer);
    boolean overload = method.equals(consumerCalls.get().peek());
    consumerCalls.get().push(method);
    if (watch == null || overload) {
      return;
    }
    Map<?, ?> offsets =
        arguments.length > 0 && arguments[0] instanceof Map<?, ?> given ? given : null;
    switch (method) {
      case "poll" -> {
        lineage.forgetReads();
        watch.pollStarted();
      }
      case "commitSync", "commitAsync" ->
          watch.commitCalled(method + (offsets == null ? "()" : "(offsets)"), offsets);
      case "close" -> watch.closing();
      default -> {}
    }
  }

  @Override
  public void consumerReturned(
      Object consumer,
      String method,
      @Nullable Object[] arguments,
      @Nullable Object result,
      @Nullable Throwable failure) {
    ConsumerWatch watch = watches.get(consumer);
    consumerCalls.get().pop();
    if (watch == null || method.equals(consumerCalls.get().peek())) {
      return;
    }
    if (method.equals("poll")) {
      if (result != null) {
        lineage.polled((Iterable<?>) result);
      }
      watch.pollEnded(result);
    } else if (method.equals("close")) {
      watches.remove(consumer);
    } else if (failure != null) {
      if (method.startsWith("commit")) {
        watch.commitFailed(failure);
      }
    } else if (method.equals("seek")) {
      Object target = requireNonNull(arguments[1]);
      watch.sought(
          requireNonNull(arguments[0]),
          (Long) (target instanceof Long ? target : Reflect.call(target, "offset")),
          "seek()");
    } else if (method.startsWith("seek")) {
      watch.soughtAnEnd((Collection<?>) requireNonNull(arguments[0]), method + "()");
    }
  }

  @Override
  public void committed(Map<?, ?> offsets) {
    if (offsets.keySet().stream()
        .anyMatch(partition -> Reflect.call(partition, "topic").equals(orders.topic()))) {
      recorder.commitAcknowledged();
    }
  }

  @Override
  public void valueRead(Object record) {
    lineage.read(record);
  }

  @Override
  public void constructed(Object value) {
    lineage.constructed(value);
  }

  @Override
  public void parsed(@Nullable Object source, @Nullable Object result) {
    lineage.parsed(source, result);
  }

  @Override
  public void handlerEntered(@Nullable Object[] arguments) {
    calls.entered(arguments);
  }

  @Override
  public void handlerLeft(@Nullable Throwable failure) {
    calls.left(failure);
  }
}
