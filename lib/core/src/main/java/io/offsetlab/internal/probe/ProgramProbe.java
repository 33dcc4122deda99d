package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.agent.Probe;
import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Event.Refused;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.support.Jvm;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does for a user's program what {@link ObservedConsumer} and {@link LoopWork} do for a loop. */
public final class ProgramProbe implements Probe {
  private static final long LOOK_NANOS = Duration.ofMillis(10).toNanos();
  private static final int MOST_LOOKS = 30;
  private static final Pattern SHUTDOWN_HOOKS =
      Pattern.compile("ApplicationShutdownHooks\\.runHooks");

  private final ChildConfig.Watch task;
  private final Recorder recorder;
  private final Redirection redirection;
  private final ArgumentTracer tracer = new ArgumentTracer();
  private final HandlerCalls calls;
  private final PendingWork work;
  private final List<String> watchedCalls;
  private final List<String> homes;

  /** How often Kafka Streams or Flink commits; empty in any other program. */
  private final Map<String, String> framework = new ConcurrentHashMap<>();

  private final Map<Object, ConsumerWatch> watches = new ConcurrentHashMap<>();
  private final AtomicInteger consumers = new AtomicInteger();

  /** How deep a thread is in KafkaConsumer, whose overloads call each other in 3.x. */
  private final ThreadLocal<Deque<String>> consumerCalls = ThreadLocal.withInitial(ArrayDeque::new);

  /** The agent calls this before the program's main method. */
  public ProgramProbe() throws InterruptedException {
    Lifeline.watch();
    ChildConfig config = Lifeline.nextConfig();
    task = (ChildConfig.Watch) config.task();
    recorder = new Recorder(config);
    redirection = new Redirection(config, task);
    watchedCalls =
        Stream.concat(
                config.faults().stream()
                    .filter(fault -> fault.trigger() == Trigger.AFTER_CALL)
                    .map(FaultSpec::place),
                config.notesPoints() ? Stream.of(EVERY_CALL) : Stream.empty())
            .distinct()
            .toList();
    calls = new HandlerCalls(recorder, tracer, config.judgedBySink(), task.skips());
    // A framework's threads are forever busy on sockets, so only the handlers' neighbours count as
    // the user's.
    homes =
        task.handlers().stream()
            .map(handler -> handler.replaceFirst("^((?:[^.#]+\\.){0,2}).*", "$1"))
            .toList();
    work =
        new PendingWork(
            recorder,
            name -> homes.stream().anyMatch(name::startsWith) && Stacks.isUserClass(name),
            tracer::knows);
    Sampler.start(recorder, watches.values(), work);
    recorder.watchUncaught();
    recorder.gate.startTimers();
    Lifeline.atExit(() -> ProgramArchive.write(recorder));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(this::letHooksBegin, Jvm.THREAD_PREFIX + "sigterm"));
  }

  /**
   * Holds a handler at a SIGTERM fault until the program's own hooks have done what they do at
   * once.
   */
  private void letHooksBegin() {
    int calmLooks = 0;
    for (int look = 0;
        look < MOST_LOOKS && calmLooks < 2 && !recorder.counters.stopping();
        look++) {
      LockSupport.parkNanos(LOOK_NANOS);
      calmLooks =
          Thread.getAllStackTraces().entrySet().stream()
                  .anyMatch(each -> isBusyHook(each.getKey(), each.getValue()))
              ? 0
              : calmLooks + 1;
    }
    recorder.sigtermArrived();
  }

  /** Also true while the hooks are still being started. */
  private static boolean isBusyHook(Thread thread, StackTraceElement[] stack) {
    return thread.getState() == Thread.State.RUNNABLE
        && (Stacks.has(stack, SHUTDOWN_HOOKS)
            || (!thread.isDaemon()
                && !thread.equals(Thread.currentThread())
                && Stream.of(stack).anyMatch(frame -> Stacks.isUserClass(frame.getClassName()))
                && !stack[0].isNativeMethod()));
  }

  @Override
  public List<String> handlers() {
    return Stream.concat(task.handlers().stream(), task.skips().stream()).toList();
  }

  @Override
  public List<String> calls() {
    return watchedCalls;
  }

  @Override
  public boolean isUserClass(String name) {
    return homes.stream()
            .anyMatch(home -> home.isEmpty() ? !name.contains(".") : name.startsWith(home))
        && Stacks.isUserClass(name);
  }

  @Override
  public void called(String call) {
    // A line's calls count from the first batch, as those before it come and go with the clock.
    if (recorder.activity() != 0 || !call.contains("@")) {
      recorder.passed(Trigger.AFTER_CALL, call);
    }
  }

  @Override
  public boolean committedInstead(Object consumer, @Nullable Object[] arguments) {
    Optional<Duration> limit =
        recorder.gate.commitLimit(arguments.length == 0 ? null : arguments[arguments.length - 1]);
    limit.ifPresent(
        time ->
            Reflect.callOverload(
                consumer,
                "commitSync",
                arguments.length > 0 && arguments[0] instanceof Map<?, ?> offsets
                    ? new Object[] {offsets, time}
                    : new Object[] {time}));
    return limit.isPresent();
  }

  @Override
  public void refuse(String reason) {
    recorder.write(time -> new Refused(time, recorder.process, reason));
    Lifeline.halt(1);
  }

  @Override
  public Map<?, ?> configure(Object definition, Map<?, ?> settings) {
    Set<?> known = (Set<?>) Reflect.call(definition, "names");
    if (known.contains(ClientState.STREAMS_COMMIT_INTERVAL) && known.contains("application.id")) {
      boolean exactlyOnce =
          String.valueOf(settings.get("processing.guarantee")).startsWith("exactly_once");
      framework.put(
          ClientState.STREAMS_COMMIT_INTERVAL,
          Objects.toString(
              settings.get(ClientState.STREAMS_COMMIT_INTERVAL), exactlyOnce ? "100" : "30000"));
    }
    return redirection.apply(known, settings);
  }

  @Override
  public void checkpointsEvery(long millis) {
    framework.put(
        ClientState.CHECKPOINT_INTERVAL, Long.toString(millis == Long.MAX_VALUE ? 0 : millis));
  }

  @Override
  public void connecting(String selector, InetSocketAddress address) {
    if (!redirection.isLab(address)) {
      refuse(
          "A Kafka client of the program was about to connect to "
              + address.getHostString()
              + ":"
              + address.getPort()
              + ", and was stopped: the lab could not redirect it"
              + (selector.startsWith("org.apache.kafka.")
                  ? "."
                  : ", as its kafka-clients is shaded (" + selector + ").")
              + " Have it use the address in OFFSETLAB_BOOTSTRAP, or turn it off.");
    }
  }

  @Override
  public void consumerCreated(Object consumer, Object configuration) {
    try {
      Map<?, ?> values = (Map<?, ?>) Reflect.call(configuration, "values");
      Map<Object, Object> settings =
          new HashMap<>((Map<?, ?>) Reflect.call(configuration, "originals"));
      settings.keySet().retainAll(values.keySet());
      settings.putAll(framework);
      if (framework.containsKey(ClientState.CHECKPOINT_INTERVAL)) {
        // Flink needs no group, and its account is kept under the experiment's.
        settings.putIfAbsent("group.id", recorder.config.names().group());
      }
      if (consumer.getClass().getSimpleName().equals("AsyncKafkaConsumer")) {
        settings.put("group.protocol", "streams");
      }
      watches.computeIfAbsent(
          consumer,
          created ->
              configuration.getClass().getSimpleName().equals("ShareConsumerConfig")
                  ? new ShareWatch(
                      recorder,
                      work,
                      consumers.getAndIncrement(),
                      consumer,
                      Secrets.without(settings))
                  : new ConsumerWatch(
                      recorder,
                      work,
                      consumers.getAndIncrement(),
                      consumer,
                      Secrets.without(settings)));
    } catch (IllegalStateException unsupported) {
      refuse(String.valueOf(unsupported.getMessage()));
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
    recorder.unconfirmed.confirm();
    switch (method) {
      case "groupMetadata" -> watch.aboutToCommit();
      case "poll" -> {
        tracer.forgetReads();
        calls.polled();
        watch.pollStarted();
      }
      case "commitSync", "commitAsync" ->
          watch.commitCalled(
              method,
              arguments.length > 0 && arguments[0] instanceof Map<?, ?> given ? given : null);
      case "close" -> watch.closing();
      default -> {}
    }
  }

  @Override
  public @Nullable Object consumerReturned(
      Object consumer,
      String method,
      @Nullable Object[] arguments,
      @Nullable Object result,
      @Nullable Throwable failure) {
    ConsumerWatch watch = watches.get(consumer);
    consumerCalls.get().pop();
    recorder.points.restartClock();
    if (watch == null || method.equals(consumerCalls.get().peek())) {
      return result;
    }
    if (method.equals("poll")) {
      Object given = watch.pollEnded(result, failure);
      if (given != null) {
        tracer.polled((Iterable<?>) given, watch.group());
      }
      return given;
    } else if (method.equals("close")) {
      watches.remove(consumer);
    } else if (failure != null) {
      if (method.startsWith("commit")) {
        watch.commitFailed(failure);
      }
    } else if (watch instanceof ShareWatch sharing) {
      if (method.equals("acknowledge")) {
        sharing.acknowledged(arguments);
      } else if (result instanceof Map<?, ?> results) {
        sharing.committed(results);
      }
    } else if (method.equals("seek")) {
      Object target = requireNonNull(arguments[1]);
      watch.sought(
          requireNonNull(arguments[0]),
          target instanceof Long offset ? offset : ConsumerWatch.offset(target),
          "seek()");
    } else if (method.startsWith("seek")) {
      watch.soughtAnEnd((Collection<?>) requireNonNull(arguments[0]), method + "()");
    }
    return result;
  }

  @Override
  public void producerReturned(@Nullable Object result) {
    if (result instanceof Future<?> answer) {
      calls.sent(answer);
    } else {
      recorder.unconfirmed.confirm();
    }
  }

  @Override
  public void committed(Map<?, ?> offsets) {
    if (offsets.keySet().stream()
        .anyMatch(
            partition ->
                recorder
                    .config
                    .names()
                    .topics()
                    .contains((String) Reflect.call(partition, "topic")))) {
      recorder.gate.commitAcknowledged();
    }
  }

  @Override
  public void valueRead(Object record) {
    tracer.read(record);
  }

  @Override
  public void constructed(Object value, @Nullable Object[] arguments) {
    tracer.constructed(value, arguments);
  }

  @Override
  public void parsed(@Nullable Object source, @Nullable Object result) {
    tracer.parsed(source, result);
  }

  @Override
  public void handlerEntered(String handler, @Nullable Object[] arguments) {
    calls.entered(handler, arguments);
  }

  @Override
  public @Nullable Object handlerLeft(
      @Nullable Object result, String declaredType, @Nullable Throwable failure) {
    return calls.left(result, declaredType, failure);
  }
}
