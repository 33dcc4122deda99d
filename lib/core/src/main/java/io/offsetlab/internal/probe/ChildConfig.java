package io.offsetlab.internal.probe;

import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.plan.FaultSpec;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the lab tells a child to do. It travels on standard input, which keeps credentials out of
 * command lines and files.
 *
 * @param member counted from 1; a replacement keeps that of the process it replaces
 * @param connection addresses and security settings
 */
public record ChildConfig(
    int process,
    int member,
    String journal,
    String counters,
    Names names,
    Map<String, String> connection,
    Duration workTime,
    boolean judgedBySink,
    boolean notesPoints,
    List<FaultSpec> faults,
    Task task)
    implements Serializable {

  /** The run's topics and groups. */
  public record Names(
      List<String> topics, List<String> groups, List<String> retryTopics, String outputTopic)
      implements Serializable {
    public String topic() {
      return topics.get(0);
    }

    public String group() {
      return groups.get(0);
    }

    boolean judges(GroupPartition partition) {
      return topics.contains(partition.topic()) && groups.contains(partition.group());
    }

    /** True if effects there count, which in a retry topic they do whatever the group. */
    boolean follows(GroupPartition partition) {
      return judges(partition) || retryTopics.contains(partition.topic());
    }
  }

  /** The kind of subject that the child runs. */
  public sealed interface Task extends Serializable {}

  /**
   * Runs the consumer loop in the shipment.
   *
   * @param startsOnTimer the process whose first batch waits for the auto-commit timer; 0 for none
   */
  public record Consume(Shipment shipment, int startsOnTimer) implements Task {}

  /** Runs the producer loop in the shipment over so many records. */
  public record Produce(Shipment shipment, int records, int partitions) implements Task {}

  /** Loads and exercises the client, so that the real task's first batch comes at once. */
  public record WarmUp() implements Task {}

  /**
   * Watches a program, whose handlers are given as class#method. The brokers' own addresses may
   * differ from the proxy's.
   */
  public record Watch(List<String> handlers, List<String> skips, String folder, String brokers)
      implements Task {}
}
