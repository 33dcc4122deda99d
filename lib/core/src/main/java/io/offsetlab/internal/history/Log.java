package io.offsetlab.internal.history;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a partition took in under one leader epoch. An offset is used again only after a truncation,
 * and so under a new epoch: a log and an offset name one record for good.
 */
public record Log(GroupPartition partition, int epoch) {
  static final Comparator<Log> ORDER =
      Comparator.<Log, String>comparing(log -> log.partition.topic())
          .thenComparing(log -> log.partition.group())
          .thenComparingInt(log -> log.partition.number())
          .thenComparingInt(Log::epoch);

  // Written out, for the same reason as GroupPartition's.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Log log && epoch == log.epoch && partition.equals(log.partition));
  }

  @Override
  public int hashCode() {
    return partition.hashCode() * 31 + epoch;
  }

  public Log readBy(String group) {
    return new Log(new GroupPartition(partition.topic(), group, partition.number()), epoch);
  }
}
