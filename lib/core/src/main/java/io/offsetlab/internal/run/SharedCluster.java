package io.offsetlab.internal.run;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.Topic;
import io.offsetlab.internal.subject.Launcher;
import io.offsetlab.internal.support.Await;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A cluster as a place for experiments, with what they all share. */
public final class SharedCluster implements AutoCloseable {
  final Turns turns = new Turns();
  final Leftovers leftovers;
  final Launcher launcher;

  private final Cluster cluster;
  private final String prefix = Cluster.PREFIX + UUID.randomUUID().toString().substring(0, 6) + "-";
  private final String warmUpName = prefix + "warm-up";
  private final AtomicInteger runs = new AtomicInteger();
  private boolean warm;
  private volatile boolean closed;

  public SharedCluster(Cluster cluster) {
    this.cluster = cluster;
    this.leftovers = new Leftovers(cluster);
    this.launcher = new Launcher(cluster, warmUpName, turns::isCrowded);
  }

  public Cluster cluster() {
    return cluster;
  }

  String freshName() {
    return prefix + runs.incrementAndGet();
  }

  boolean isUsable() {
    return !closed && cluster.brokers().allRunning() && cluster.backend().diedUnasked().isEmpty();
  }

  void checkAlive() {
    if (closed) {
      throw new LabException("The lab was closed while this experiment ran.");
    }
    cluster.backend().checkAlive();
  }

  /**
   * The brokers, to break. A step of a run that shares them first waits until it has them alone.
   */
  public Brokers claimBrokers() {
    turns.claimBrokers();
    return cluster.brokers();
  }

  /**
   * Has each broker serve a write, a read and a commit once, so that a run's first ones are prompt.
   */
  synchronized void warmUp() {
    if (!warm) {
      int partitions = Math.min(3, cluster.brokers().ids().size());
      Topic topic = cluster.topic(warmUpName);
      topic.create(partitions, 1, Map.of(), List.of());
      topic.write(
          IntStream.range(0, partitions)
              .mapToObj(p -> new ProducerRecord<>(warmUpName, p, new byte[1], new byte[1]))
              .iterator(),
          Map.of());
      launcher.topicIsReady();
      cluster.group(warmUpName).commit(Map.of(new TopicPartition(warmUpName, 0), 0L));
      topic.read(List.of(), topic.ends(partitions), record -> {});
      warm = true;
    }
  }

  @Override
  public void close() {
    closed = true;
    launcher.close();
    try (cluster) {
      if (!cluster.backend().isOwn()) {
        Await.despiteInterrupt(
            () -> {
              leftovers.deleteAll();
              cluster.deleteAll(List.of(warmUpName), List.of(warmUpName));
            });
      }
    }
    launcher.buildArchives();
  }
}
