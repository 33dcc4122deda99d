package io.offsetlab.internal.history;

/** One partition as one group reads it. The group is empty where only the topic matters. */
public record GroupPartition(String topic, String group, int number) {
  public Reading reading() {
    return new Reading(topic, group);
  }
}
