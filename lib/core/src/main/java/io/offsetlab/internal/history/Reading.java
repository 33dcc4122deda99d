package io.offsetlab.internal.history;

/** One topic as one group reads it. Each has an account of its own. */
public record Reading(String topic, String group) {
  public GroupPartition partition(int number) {
    return new GroupPartition(topic, group, number);
  }

  @Override
  public String toString() {
    return topic + " in group " + group;
  }
}
