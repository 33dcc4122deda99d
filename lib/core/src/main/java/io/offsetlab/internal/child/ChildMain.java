package io.offsetlab.internal.child;

import io.offsetlab.ConsumerLoop;
import io.offsetlab.ProducerLoop;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The main class of a JVM that runs a loop: warm up, wait for orders, run the loop, exit. */
public final class ChildMain {
  private static final long STEP_MILLIS = 5;

  /** After the lab's stop: how long a poll may go on, and a loop may do nothing yet not return. */
  private static final long LAST_POLL_NANOS = Duration.ofMillis(300).toNanos();

  private static final long RETURN_NANOS = Duration.ofSeconds(3).toNanos();

  /** How long a loop that is still processing, or threads that outlive it, get to finish. */
  private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

  private static final long IDLE_THREAD_NANOS = Duration.ofMillis(300).toNanos();
  private static final Duration WARM_UP_LIMIT = Duration.ofSeconds(3);

  private final Recorder recorder;
  private final Orders orders;
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile @Nullable ObservedConsumer consumer;
  private volatile boolean loopEnded;
  private volatile int status;

  private ChildMain(Orders orders) {
    this.orders = orders;
    this.recorder = new Recorder(orders);
  }

  public static void main(String[] args) throws InterruptedException {
    Lifeline.watch();
    Orders orders = Lifeline.nextOrders();
    if (orders.task() instanceof Orders.WarmUp) {
      warmUp(orders);
      orders = Lifeline.nextOrders();
    }
    new ChildMain(orders).run();
  }

  private static void warmUp(Orders orders) {
    Map<String, Object> config =
        ClientDefaults.consumer(
            orders.connection(),
            orders.group(),
            Map.of("enable.auto.commit", false, "fetch.max.wait.ms", 1));
    Recorder recorder = new Recorder(orders);
    try (ObservedConsumer consumer = new ObservedConsumer(config, recorder)) {
      consumer.assign(List.of(new TopicPartition(orders.topic(), 0)));
      consumer.poll(WARM_UP_LIMIT).forEach(new LoopWork(recorder, Map.of())::process);
    } catch (KafkaException e) {
      // Warming up only saves time. If Kafka is unwell, the real task will say how.
      recorder.mark(Kind.NOTE, e.toString());
    }
  }

  private void run() throws InterruptedException {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(this::onShutdown, Lifeline.THREAD_PREFIX + "sigterm"));
    Thread loop = new Thread(this::runLoop, UserThreads.LOOP);
    loop.start();
    recorder.startTimers();
    awaitLoop(loop);
    awaitOtherThreads();
    finished.countDown();
    System.exit(status);
  }

  /** On SIGTERM, keeps the JVM alive while the loop winds up, as a service's own hook would. */
  private void onShutdown() {
    if (calledExit()) {
      return;
    }
    recorder.sigtermArrived();
    try {
      finished.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A thread inside System.exit never returns, so there is nothing to wait for. */
  private static boolean calledExit() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().equals("java.lang.Runtime")
                    && frame.getMethodName().equals("exit"));
  }

  private void runLoop() {
    try {
      if (orders.task() instanceof Orders.Consume task) {
        consume(task.shipment().unpack());
      } else if (orders.task() instanceof Orders.Produce task) {
        produce(task.shipment().unpack(), task);
      }
    } catch (Throwable failure) {
      status = 1;
      boolean injected = failure instanceof Recorder.InjectedFault;
      recorder.mark(Kind.THREW, injected ? "" : UserThreads.describe(failure));
    }
  }

  private void consume(Shipment.Cargo cargo) throws Exception {
    Map<String, Object> config =
        ClientDefaults.consumer(orders.connection(), orders.group(), cargo.consumerConfig());
    try (ObservedConsumer opened = new ObservedConsumer(config, recorder)) {
      consumer = opened;
      Sampler.start(recorder, List.of(opened.watch()), UserThreads::isUserClass);
      try {
        ((ConsumerLoop) cargo.loop()).run(opened, new LoopWork(recorder, cargo.producerConfig()));
      } finally {
        loopEnded = true;
      }
    }
  }

  private void produce(Shipment.Cargo cargo, Orders.Produce task) throws Exception {
    Map<String, Object> config =
        ClientDefaults.producer(orders.connection(), cargo.producerConfig());
    try (ObservedProducer producer = new ObservedProducer(config, recorder, task)) {
      ((ProducerLoop) cargo.loop()).run(producer, producer);
    }
  }

  private void awaitLoop(Thread loop) throws InterruptedException {
    long stoppedAt = 0;
    long firstPollDue = Event.now() + RETURN_NANOS;
    while (loop.isAlive()) {
      loop.join(STEP_MILLIS);
      if (Event.now() > firstPollDue) {
        firstPollDue = Long.MAX_VALUE;
        noteIfNotPolling(loop);
      }
      if (!recorder.stopping() || loopEnded) {
        continue;
      }
      long now = Event.now();
      stoppedAt = stoppedAt == 0 ? now : stoppedAt;
      ObservedConsumer polling = consumer;
      if (polling != null && now - stoppedAt > LAST_POLL_NANOS) {
        polling.endPollOlderThan(stoppedAt);
      }
      if (now - Math.max(stoppedAt, recorder.activity()) > RETURN_NANOS
          || now - stoppedAt > RETURN_NANOS + GRACE_NANOS) {
        recorder.mark(Kind.HUNG, UserThreads.describe(loop));
        Lifeline.halt(1);
      }
    }
  }

  private void noteIfNotPolling(Thread loop) {
    ObservedConsumer opened = consumer;
    if (opened != null && !opened.watch().hasPolled()) {
      recorder.mark(Kind.NOT_POLLING, UserThreads.describe(loop));
    }
  }

  private void awaitOtherThreads() {
    long start = Event.now();
    long lastBusy = start;
    while (UserThreads.anyNonDaemon()) {
      long now = Event.now();
      lastBusy =
          UserThreads.anyBusy(UserThreads::isUserClass)
              ? now
              : Math.max(lastBusy, recorder.activity());
      if (now - start > GRACE_NANOS || now - lastBusy > IDLE_THREAD_NANOS) {
        return;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(STEP_MILLIS));
    }
  }
}
