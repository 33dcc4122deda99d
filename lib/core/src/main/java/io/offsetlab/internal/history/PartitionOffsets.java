package io.offsetlab.internal.history;

/**
 * One partition, as the broker has it at one moment.
 *
 * @param committed the next offset that the group would read; -1 if it has no commit
 */
public record PartitionOffsets(
    GroupPartition partition, long logStart, long logEnd, long committed) {
  public long lag() {
    return logEnd - (committed < 0 ? logStart : committed);
  }
}
