package io.offsetlab;

import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.run.Steps;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a {@link Step} acts on: the run's topic, group and brokers. Each method returns once its
 * change has taken hold. Those about replicas concern partition 0.
 */
public final class Stage {
  private final Lab lab;
  private final Steps steps;

  Stage(Lab lab, Steps steps) {
    this.lab = lab;
    this.steps = steps;
  }

  /** The lab that the run is on. */
  public Lab lab() {
    return lab;
  }

  /** The name of the run's topic. */
  public String topic() {
    return steps.run.topic().name();
  }

  /** The name of the run's consumer group. */
  public String group() {
    return steps.run.group().name();
  }

  /** Writes more numbered records. */
  public void addRecords(int count) {
    steps.addRecords(count);
  }

  /** Adds so many partitions to those that the topic has. */
  public void addPartitions(int count) {
    steps.addPartitions(count);
  }

  /** Deletes the group, and so its commits. For use between two lives of the consumer. */
  public void deleteGroup() {
    steps.deleteGroup();
  }

  /** Deletes a partition's records before an offset, as retention would. */
  public void deleteRecordsBefore(int partition, long offset) {
    steps.deleteRecordsBefore(partition, offset);
  }

  /** Sets the group's commit, as an operator would. The group must have no members. */
  public void commit(int partition, long offset) {
    steps.commit(partition, offset);
  }

  /** Waits until the broker has expired the group's commits; see offsets.retention.minutes. */
  public void awaitOffsetExpiry() {
    steps.awaitOffsetExpiry();
  }

  /**
   * Cuts a broker off from the other brokers and the controller, while clients still reach it. It
   * returns at once; the controller notices some 3 s later, and the broker itself never does.
   */
  public void isolate(Broker broker) {
    lab.sharedCluster().claimBrokers().isolate(broker.id());
  }

  /** Cuts the link between two brokers, both ways. Each still reaches the controller. */
  public void cut(Broker one, Broker other) {
    lab.sharedCluster().claimBrokers().cut(one.id(), other.id());
  }

  /**
   * Restores every link, and waits until the running replicas are in sync. The lab does so itself
   * at the end of a run.
   */
  public void heal() {
    lab.sharedCluster().claimBrokers().healLinks();
  }

  /** The leader, once a broker that is running and not isolated is one. */
  public Broker leader() {
    return new Broker(lab, steps.replication.awaitLeader().leader());
  }

  /** The replicas other than the leader, by id. */
  public List<Broker> followers() {
    Brokers.Replicas replicas = steps.replication.awaitLeader();
    return replicas.all().stream()
        .filter(id -> id != replicas.leader())
        .map(id -> new Broker(lab, id))
        .toList();
  }

  /** Waits until every running replica holds the first so many records. */
  public void awaitReplicated(long records) {
    steps.replication.awaitReplicated(records);
  }

  /** Waits until exactly these brokers are the in-sync replicas. */
  public void awaitIsr(Broker... brokers) {
    steps.awaitIsr(Arrays.stream(brokers).map(Broker::id).collect(Collectors.toSet()));
  }

  /**
   * Has the controller elect a running replica of a leaderless partition, however far behind it is.
   */
  public void electUncleanly() {
    steps.electUncleanly();
  }

  /**
   * Simulates the worst case of a power cut: kills every broker, cuts each log back to what was
   * known to be flushed, and starts them again.
   */
  public void powerCut() {
    steps.powerCut();
  }
}
