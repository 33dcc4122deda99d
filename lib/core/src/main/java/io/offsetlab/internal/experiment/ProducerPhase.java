package io.offsetlab.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.LabException;
import io.offsetlab.internal.child.FaultSpec;
import io.offsetlab.internal.child.FaultSpec.Action;
import io.offsetlab.internal.cluster.Backend;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.cluster.FaultyNetwork;
import io.offsetlab.internal.cluster.FaultyNetwork.Ruling;
import io.offsetlab.internal.cluster.FaultyNetwork.Treatment;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.support.Await;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Runs the producer loop once, under its faults; then mends the cluster and reads the log back. */
final class ProducerPhase {
  private static final Duration TICK = Duration.ofMillis(3);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);

  /** Without the proxy, a log counts as complete when it has not grown for this long. */
  private static final Duration STILL = Duration.ofMillis(500);

  /** Beyond Kafka's default delivery timeout of two minutes, every send has had its answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(150);

  private final Arena arena;
  private final Chronicle chronicle;
  private final Brokers brokers;
  private final Crew crew;
  private final List<PlannedFault> faults;
  private final Deque<Event> firings = new ArrayDeque<>();
  private boolean sent;
  private Duration lastEvent = Duration.ZERO;

  ProducerPhase(Arena arena, Crew crew) {
    this.arena = arena;
    this.chronicle = arena.chronicle();
    this.brokers = arena.cluster().brokers();
    this.crew = crew;
    this.faults = arena.plan().producerFaults();
  }

  /** The way to the brokers: through the proxy, if the back end has one. */
  static Map<String, String> connection(Backend backend) {
    Map<String, String> connection = new HashMap<>(backend.connection());
    backend
        .network()
        .ifPresent(network -> connection.put("bootstrap.servers", network.addresses()));
    return connection;
  }

  /** Calls {@code onTick} now and then, and returns with the cluster whole again. */
  Ending run(Runnable onTick) {
    Optional<FaultyNetwork> network = arena.cluster().backend().network();
    try (ReplicaWatch watch = new ReplicaWatch(arena)) {
      Life life = startProducer(network);
      Ending ending = supervise(life, onTick);
      if (!sent) {
        throw new LabException(
            "The producer loop sent none of feed.records(). Its process "
                + life.fate
                + "."
                + crew.lastOutput(life));
      }
      awaitDelivery(network);
      boolean leaderless = isLeaderless();
      watch.sample();
      chronicle.add(Kind.STOP, 0, "");
      brokers.heal();
      watch.sample();
      return leaderless ? Ending.UNAVAILABLE : ending;
    } finally {
      network.ifPresent(FaultyNetwork::reset);
    }
  }

  private Life startProducer(Optional<FaultyNetwork> network) {
    AtomicLong requests = new AtomicLong();
    network.ifPresent(proxy -> proxy.ruleBy(() -> rule(requests.incrementAndGet())));
    return crew.start("producer", 1, Duration.ZERO);
  }

  private Ruling rule(long request) {
    for (PlannedFault fault : faults) {
      FaultSpec spec = fault.spec();
      if (spec.action().isNetwork()
          && (spec.at() == request || (spec.everyTime() && spec.at() < request))) {
        chronicle.fired(fault, Event.now(), 1, List.of());
        return new Ruling(Treatment.valueOf(spec.action().name()), spec.length());
      }
    }
    return Ruling.FORWARD;
  }

  private Ending supervise(Life life, Runnable onTick) {
    Ending ending = Ending.DRAINED;
    while (!crew.alive().isEmpty()) {
      Await.pause(TICK);
      crew.read(this::take);
      while (!firings.isEmpty()) {
        fire(life, firings.remove());
      }
      onTick.run();
      Duration patience = sent ? PATIENCE : Duration.ofSeconds(20);
      if (crew.now().compareTo(arena.plan().timeLimit) > 0
          || crew.now().minus(lastEvent).compareTo(patience) > 0) {
        ending = Ending.TIME_LIMIT;
        crew.stop(Duration.ofSeconds(5), this::take);
      }
    }
    return ending;
  }

  private void take(Life life, Event event) {
    chronicle.add(event);
    life.take(event, lastEvent);
    lastEvent = crew.now();
    sent |= event.is(Kind.SENT);
    if (event.is(Kind.FAULT)) {
      life.doom = crew.faultOf(event).spec().action().isCrash() ? crew.faultOf(event) : null;
      firings.add(event);
    }
  }

  private void fire(Life life, Event firing) {
    PlannedFault fault = crew.faultOf(firing);
    chronicle.fired(fault, firing.time(), life.number, List.of());
    if (fault.spec().action() == Action.STEP) {
      arena.perform(fault.step(), "\"" + fault.label() + "\"");
      crew.release(firing);
      lastEvent = crew.now();
    } else {
      life.child.kill();
    }
  }

  /** With acks=0 the producer ends before the broker has dealt with what it sent. */
  private void awaitDelivery(Optional<FaultyNetwork> network) {
    if (!brokers.ids().stream().allMatch(brokers::isRunning)) {
      network.ifPresent(FaultyNetwork::reset);
    } else if (network.isPresent()) {
      Await.until(
          "the brokers to take in the producer's last requests",
          DRAIN_LIMIT,
          network.get()::isDrained);
    } else {
      Await.until(
          "the log to stop growing",
          DRAIN_LIMIT,
          () -> {
            List<Long> before = arena.topic().ends(arena.partitions());
            Await.pause(STILL);
            return before.equals(arena.topic().ends(arena.partitions()));
          });
    }
  }

  /** Judged once the controller knows who is up, as it elects in the same stroke. */
  private boolean isLeaderless() {
    if (!brokers.anyRunning()) {
      return true;
    }
    if (brokers.ids().stream().allMatch(brokers::isRunning)) {
      return false;
    }
    brokers.awaitMembership();
    return brokers
        .awaitReplicas(
            "the brokers to learn who leads",
            arena.topic().name(),
            replicas -> replicas.leader() < 0 || brokers.isRunning(replicas.leader()))
        .stream()
        .anyMatch(replicas -> replicas.leader() < 0);
  }

  /** What the topic holds, once all that the leaders have is readable. */
  static StoredLog readBack(Arena arena) {
    if (arena.cluster().backend().isOwn()) {
      arena.replication().awaitReadable();
    }
    int partitions = arena.partitions();
    List<int[]> records = new ArrayList<>();
    for (long end : arena.topic().ends(partitions)) {
      int[] partition = new int[(int) end];
      Arrays.fill(partition, -1);
      records.add(partition);
    }
    arena
        .topic()
        .readAll(
            record -> {
              String key = record.key() == null ? "" : new String(record.key(), UTF_8);
              int[] partition = records.get(record.partition());
              if (key.matches("\\d{1,8}")
                  && record.offset() < partition.length
                  && Integer.parseInt(key) < arena.plan().records) {
                partition[(int) record.offset()] = Integer.parseInt(key) / arena.plan().partitions;
              }
            });
    return new StoredLog(records);
  }
}
