package io.offsetlab.internal.experiment;

import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.cluster.Brokers.Replicas;
import io.offsetlab.internal.cluster.ReplicaLog;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The replicas of a run's partition 0: who leads, waits on them, and the faults that take several
 * brokers.
 */
public final class Replication {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private final Arena arena;
  private final Brokers brokers;
  private final String topic;

  Replication(Arena arena) {
    this.arena = arena;
    this.brokers = arena.cluster().brokers();
    this.topic = arena.topic().name();
  }

  private Replicas await(String condition, Predicate<Replicas> holds) {
    return brokers
        .awaitReplicas(
            condition, topic, replicas -> replicas.partition() != 0 || holds.test(replicas))
        .get(0);
  }

  /** Waits until a running broker leads. */
  public Replicas awaitLeader() {
    return await(
        "a running broker to lead " + topic, replicas -> brokers.isRunning(replicas.leader()));
  }

  public void awaitIsr(Set<Integer> ids) {
    Replicas seen =
        await(
            "the in-sync replicas of " + topic + " to be " + new TreeSet<>(ids),
            replicas -> Set.copyOf(replicas.inSync()).equals(ids));
    arena.chronicle().saw(seen);
  }

  /**
   * Waits until every running replica's log reaches an offset. Without their files, until that is
   * readable.
   */
  public void awaitReplicated(long end) {
    List<Integer> running = awaitLeader().all().stream().filter(brokers::isRunning).toList();
    Await.value(
        "brokers " + running + " to hold " + Words.count(end, "record") + " of " + topic,
        LIMIT,
        () ->
            running.stream()
                .map(
                    broker ->
                        log(broker, 0)
                            .map(ReplicaLog::end)
                            .orElseGet(() -> arena.topic().ends(1).get(0)))
                .toList(),
        ends -> Collections.min(ends) >= end);
  }

  /**
   * Waits until readers can see all that the leaders hold, which with acks=1 comes after the
   * answer.
   */
  void awaitReadable() {
    List<Replicas> partitions =
        brokers.awaitReplicas(
            "every partition to have a leader", topic, replicas -> replicas.leader() >= 0);
    Await.until(
        "the last records of " + topic + " to become readable",
        LIMIT,
        () -> {
          List<Long> readable = arena.topic().ends(partitions.size());
          return partitions.stream()
              .allMatch(
                  each ->
                      log(each.leader(), each.partition()).map(ReplicaLog::end).orElse(0L)
                          <= readable.get(each.partition()));
        });
  }

  Optional<ReplicaLog> log(int broker, int partition) {
    return arena
        .cluster()
        .backend()
        .logDirectory(broker)
        .map(directory -> new ReplicaLog(directory, topic, partition));
  }

  public void electUncleanly() {
    if (!arena.cluster().backend().isOwn()) {
      throw arena.cluster().backend().refusal("hold an unclean election");
    }
    brokers.awaitMembership();
    arena.record("unclean election");
    arena.topic().electUncleanly(arena.partitions());
    awaitLeader();
  }

  /** Kills every broker, throws away what none of them had flushed, and starts them again. */
  public void powerCut() {
    arena.site().claimBrokers();
    List<ReplicaLog> logs = new ArrayList<>();
    for (int broker : brokers.ids()) {
      for (int partition = 0; partition < arena.partitions(); partition++) {
        logs.add(
            log(broker, partition)
                .orElseThrow(() -> arena.cluster().backend().refusal("simulate a power cut")));
      }
    }
    // The file lags behind the flushes, and cutting by a stale one would drop flushed records.
    long now = System.currentTimeMillis();
    List<ReplicaLog> running =
        brokers.ids().stream()
            .filter(brokers::isRunning)
            .flatMap(broker -> log(broker, 0).stream())
            .toList();
    Await.until(
        "the brokers to write their recovery points",
        LIMIT,
        () -> running.stream().allMatch(log -> log.checkpointTime() > now + 50));
    brokers.ids().forEach(brokers::kill);
    logs.forEach(ReplicaLog::cutToRecoveryPoint);
    arena.record("power cut (simulated)");
    brokers.restart(brokers.ids());
    awaitLeader();
  }
}
