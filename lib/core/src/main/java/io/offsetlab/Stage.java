package io.offsetlab;

import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.experiment.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a {@link Step} acts on: the run's topic, group and brokers. Each method returns once its
 * change has taken hold. Those about replicas concern partition 0.
 */
public final class Stage {
  private final Lab lab;
  private final Arena arena;

  Stage(Lab lab, Arena arena) {
    this.lab = lab;
    this.arena = arena;
  }

  public Lab lab() {
    return lab;
  }

  public String topic() {
    return arena.topic().name();
  }

  public String group() {
    return arena.group().name();
  }

  /** Writes more numbered records. */
  public void addRecords(int count) {
    arena.addRecords(count);
  }

  /** Adds so many partitions to those that the topic has. */
  public void addPartitions(int count) {
    arena.addPartitions(count);
  }

  /** Deletes the group, and so its commits. For use between two lives of the consumer. */
  public void deleteGroup() {
    arena.deleteGroup();
  }

  /** Deletes a partition's records before an offset, as retention would. */
  public void deleteRecordsBefore(int partition, long offset) {
    arena.deleteRecordsBefore(partition, offset);
  }

  /** Sets the group's commit, as an operator would. The group must have no members. */
  public void commit(int partition, long offset) {
    arena.commit(partition, offset);
  }

  /** Waits until the broker has expired the group's commits; see offsets.retention.minutes. */
  public void awaitOffsetExpiry() {
    arena.awaitOffsetExpiry();
  }

  /** The leader, once a running broker is one. */
  public Broker leader() {
    return new Broker(lab, arena.replication().awaitLeader().leader());
  }

  /** The replicas other than the leader, by id. */
  public List<Broker> followers() {
    Brokers.Replicas replicas = arena.replication().awaitLeader();
    return replicas.all().stream()
        .filter(id -> id != replicas.leader())
        .map(id -> new Broker(lab, id))
        .toList();
  }

  /** Waits until every running replica holds the first so many records. */
  public void awaitReplicated(long records) {
    arena.replication().awaitReplicated(records);
  }

  /** Waits until exactly these brokers are the in-sync replicas. */
  public void awaitIsr(Broker... brokers) {
    arena
        .replication()
        .awaitIsr(Arrays.stream(brokers).map(Broker::id).collect(Collectors.toSet()));
  }

  /**
   * Has the controller elect a running replica of a leaderless partition, however far behind it is.
   */
  public void electUncleanly() {
    arena.replication().electUncleanly();
  }

  /**
   * Simulates the worst case of a power cut: kills every broker, cuts each log back to what was
   * known to be flushed, and starts them again.
   */
  public void powerCut() {
    arena.replication().powerCut();
  }
}
