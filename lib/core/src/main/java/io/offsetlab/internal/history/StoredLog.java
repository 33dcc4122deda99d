package io.offsetlab.internal.history;

import java.util.List;

/**
 * What the topic held after a producer had run. A record is known by the place that it would have
 * in a perfect run: record i in partition i mod n, at offset i / n.
 */
public final class StoredLog {
  /** Told of each record in the log, in order. */
  public interface Visitor {
    void visit(int partition, int offset, int record);
  }

  private final List<int[]> partitions;

  /** Takes, for each partition, the record at each offset, or -1 where there is none. */
  public StoredLog(List<int[]> partitions) {
    this.partitions = partitions.stream().map(int[]::clone).toList();
  }

  /** For each record, how many of its copies are at these offsets. */
  public Counts copies(RecordSet offsets) {
    Counts copies = new Counts();
    forEach(
        (partition, offset, record) -> {
          if (offsets.contains(partition, offset)) {
            copies.increment(partition, record);
          }
        });
    return copies;
  }

  public void forEach(Visitor visitor) {
    for (int partition = 0; partition < partitions.size(); partition++) {
      int[] records = partitions.get(partition);
      for (int offset = 0; offset < records.length; offset++) {
        if (records[offset] >= 0) {
          visitor.visit(partition, offset, records[offset]);
        }
      }
    }
  }
}
