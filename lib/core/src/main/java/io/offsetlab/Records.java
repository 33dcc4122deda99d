package io.offsetlab;

import io.offsetlab.internal.history.RecordSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a run's records. In a run with a producer loop, each is known by the offset that it would
 * have had in a perfect run; with one partition, that is its number.
 */
public final class Records {
  private final RecordSet records;

  Records(RecordSet records) {
    this.records = records;
  }

  /** How many distinct records, in all partitions. */
  public long count() {
    return records.count();
  }

  /** Their offsets in one partition, ascending. */
  public List<Long> offsets(int partition) {
    return records.offsets(partition);
  }

  /** The partitions that have any, ascending. */
  public List<Integer> partitions() {
    return records.partitions();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Records that && records.equals(that.records);
  }

  @Override
  public int hashCode() {
    return records.hashCode();
  }

  /** As ranges: "30-39", "partition 1: 4, 7-9" or "none". */
  @Override
  public String toString() {
    return records.toString();
  }
}
