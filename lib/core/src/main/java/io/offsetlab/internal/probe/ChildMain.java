package io.offsetlab.internal.probe;

import io.offsetlab.ConsumerLoop;
import io.offsetlab.ProducerLoop;
import io.offsetlab.Work;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Hung;
import io.offsetlab.internal.history.Event.NotPolling;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a JVM that runs a loop: warm up, wait for a task, run the loop, and exit or
 * wait again.
 */
public final class ChildMain {
  private static final long STEP_MILLIS = 5;

  /** After the lab's stop: how long a poll may go on, and a loop may poll on and not return. */
  private static final long LAST_POLL_NANOS = Duration.ofMillis(300).toNanos();

  private static final long RETURN_NANOS = Duration.ofSeconds(3).toNanos();
  private static final Duration WARM_UP_LIMIT = Duration.ofSeconds(3);

  private final Recorder recorder;
  private final ChildConfig config;
  private final PendingWork work;

  /** With a sink, the keys and values that effects were given, which may be waiting in a buffer. */
  private final WeakIdentityMap<Boolean> parts = new WeakIdentityMap<>();

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile @Nullable WatchedPolls consumer;
  private volatile int status;
  private volatile @Nullable ShippedClasses classes;

  private ChildMain(ChildConfig config) {
    this.config = config;
    this.recorder = new Recorder(config);
    this.work =
        new PendingWork(
            recorder,
            Stacks::isUserClass,
            object -> object instanceof ConsumerRecord || parts.get(object) != null);
  }

  public static void main(String[] args) throws InterruptedException {
    Lifeline.watch();
    Lifeline.atExit(() -> {});
    while (true) {
      ChildMain task = new ChildMain(Lifeline.nextConfig());
      if (task.config.task() instanceof ChildConfig.WarmUp) {
        task.warmUp();
      } else {
        task.run();
      }
    }
  }

  private void warmUp() {
    recorder.counters.begin();
    try (ObservedConsumer opened =
        open(Map.of("enable.auto.commit", false, "fetch.max.wait.ms", 1))) {
      opened.assign(List.of(new TopicPartition(config.names().topic(), 0)));
      opened
          .poll(WARM_UP_LIMIT)
          .forEach(new LoopWork(recorder, Map.of(), opened.polls.watch, parts)::process);
    } catch (KafkaException ignored) {
      // Warming up only saves time. If Kafka is unwell, the real task will say how.
    }
  }

  private ObservedConsumer open(Map<String, Object> settings) {
    return new ObservedConsumer(
        ClientDefaults.consumer(config.connection(), config.names().group(), settings),
        recorder,
        work);
  }

  private void run() throws InterruptedException {
    Reuse reuse = new Reuse();
    Thread hook = new Thread(this::onShutdown, Jvm.THREAD_PREFIX + "sigterm");
    Runtime.getRuntime().addShutdownHook(hook);
    recorder.watchUncaught();
    Thread loop = new Thread(this::runLoop, "poll-loop");
    loop.start();
    recorder.gate.startTimers();
    awaitLoop(loop);
    awaitPendingWork();
    finished.countDown();
    boolean isClean = status == 0 && classes != null && classes.leavesNothing();
    if (!isClean || !recorder.counters.stopping() || !reuse.isAsFound() || !remove(hook)) {
      System.exit(status);
    }
    synchronized (recorder) {
      recorder.ended = true;
    }
    System.err.flush();
    System.out.println(Reuse.DONE);
  }

  private static boolean remove(Thread hook) {
    try {
      return Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException signalled) {
      return false;
    }
  }

  /** On SIGTERM, keeps the JVM alive while the loop winds up, as a service's own hook would. */
  private void onShutdown() {
    // A thread inside System.exit never returns, so then there is nothing to wait for.
    Pattern exit = Pattern.compile("^java\\.lang\\.Runtime\\.exit$");
    if (Thread.getAllStackTraces().values().stream().noneMatch(stack -> Stacks.has(stack, exit))) {
      recorder.sigtermArrived();
      try {
        finished.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void runLoop() {
    try {
      if (config.task() instanceof ChildConfig.Consume task) {
        Shipment.Cargo cargo = task.shipment().unpack();
        classes = (ShippedClasses) Thread.currentThread().getContextClassLoader();
        consume(cargo, task);
      } else if (config.task() instanceof ChildConfig.Produce task) {
        Shipment.Cargo cargo = task.shipment().unpack();
        try (ObservedProducer producer =
            new ObservedProducer(
                ClientDefaults.producer(config.connection(), cargo.producerConfig()),
                recorder,
                task)) {
          ((ProducerLoop) cargo.loop()).run(producer, producer);
        }
      }
    } catch (Throwable failure) {
      status = 1;
      recorder.threw(failure);
    }
  }

  private void consume(Shipment.Cargo cargo, ChildConfig.Consume task) throws Exception {
    if (cargo.loop() instanceof ConsumerLoop loop) {
      try (ObservedConsumer opened = open(cargo.consumerConfig())) {
        if (task.startsOnTimer() == config.process()) {
          opened.startOnCommitTimer();
        }
        loop.run(opened, begin(opened.polls, cargo));
      }
    } else {
      ObservedShareConsumer.run(cargo, recorder, work, polls -> begin(polls, cargo));
    }
  }

  private Work begin(WatchedPolls polls, Shipment.Cargo cargo) {
    consumer = polls;
    Sampler.start(recorder, List.of(polls.watch), work);
    return new LoopWork(recorder, cargo.producerConfig(), polls.watch, parts);
  }

  private void awaitLoop(Thread loop) throws InterruptedException {
    long stoppedAt = 0;
    long firstPollDue = Event.now() + RETURN_NANOS;
    for (loop.join(STEP_MILLIS); loop.isAlive(); loop.join(STEP_MILLIS)) {
      WatchedPolls polling = consumer == null || consumer.watch.isClosed() ? null : consumer;
      long now = Event.now();
      if (polling != null && now > firstPollDue && polling.watch.lastIdle() < 0) {
        firstPollDue = Long.MAX_VALUE;
        recorder.write(time -> new NotPolling(time, recorder.process, Stacks.describe(loop)));
      }
      if (polling != null && recorder.counters.stopping()) {
        stoppedAt = stoppedAt == 0 ? now : stoppedAt;
        if (now - stoppedAt > LAST_POLL_NANOS) {
          polling.endPollOlderThan(stoppedAt);
        }
        if (polling.watch.lastIdle() - Math.max(stoppedAt, recorder.activity()) > RETURN_NANOS) {
          recorder.write(time -> new Hung(time, recorder.process, Stacks.describe(loop)));
          Lifeline.halt(1);
        }
      }
    }
  }

  /** Daemon threads die with an ordinary JVM, but the lab's own stop must not cut them off. */
  private void awaitPendingWork() {
    int clearSamples = 0;
    while (clearSamples < (recorder.hasUnfinished() ? 2 : 1)
        && (recorder.counters.stopping() || Stacks.anyNonDaemon())) {
      clearSamples = work.any(recorder.hasUnfinished()) ? 0 : clearSamples + 1;
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(clearSamples == 0 ? 4 * STEP_MILLIS : 1));
    }
  }
}
