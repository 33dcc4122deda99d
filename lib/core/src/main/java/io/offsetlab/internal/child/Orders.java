package io.offsetlab.internal.child;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the lab tells a child to do. It travels on standard input, which keeps credentials out of
 * command lines and files.
 *
 * @param member counted from 1; a replacement keeps that of the process it replaces
 * @param topics the run's topic, then any retry topics
 * @param connection addresses and security settings
 */
public record Orders(
    int process,
    int member,
    String journal,
    String tally,
    List<String> topics,
    String outputTopic,
    String group,
    Map<String, String> connection,
    Duration workTime,
    List<FaultSpec> faults,
    Task task)
    implements Serializable {

  /** Partition p of the nth retry topic is journalled as n times this, plus p. */
  public static final int PARTITIONS_PER_TOPIC = 10_000;

  /** The kind of subject that the child runs. */
  public sealed interface Task extends Serializable {}

  /** Runs the consumer loop in the shipment. */
  public record Consume(Shipment shipment) implements Task {}

  /** Runs the producer loop in the shipment over so many records. */
  public record Produce(Shipment shipment, int records, int partitions) implements Task {}

  /** Loads and exercises the client, so that the real task's first batch comes at once. */
  public record WarmUp() implements Task {}

  /** Watches a program; its handler is given as class#method. */
  public record Watch(String handler) implements Task {}

  public String topic() {
    return topics.get(0);
  }

  /** The number that stands for a partition in the journal; -1 if its topic is not the run's. */
  int journalled(String topic, int partition) {
    int index = topics.indexOf(topic);
    return index < 0 ? -1 : index * PARTITIONS_PER_TOPIC + partition;
  }
}
