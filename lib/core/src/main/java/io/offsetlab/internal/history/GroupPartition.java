package io.offsetlab.internal.history;

import org.jspecify.annotations.Nullable;

/** One partition as one group reads it. The group is empty where only the topic matters. */
public record GroupPartition(String topic, String group, int number) {
  // Written out, as a fresh JVM is slow to generate them and to run them, and every record meets
  // them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupPartition that
        && number == that.number
        && topic.equals(that.topic)
        && group.equals(that.group);
  }

  @Override
  public int hashCode() {
    return (topic.hashCode() * 31 + group.hashCode()) * 31 + number;
  }

  public Reading reading() {
    return new Reading(topic, group);
  }
}
