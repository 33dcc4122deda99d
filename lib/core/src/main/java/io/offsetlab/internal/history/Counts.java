package io.offsetlab.internal.history;

import java.util.Arrays;

/** A small count for each record, stopping at 127. */
public final class Counts {
  private byte[][] partitions = new byte[0][];

  /** Adds one and returns the new count. */
  public int increment(int partition, long offset) {
    if (partition >= partitions.length) {
      int known = partitions.length;
      partitions = Arrays.copyOf(partitions, partition + 1);
      Arrays.fill(partitions, known, partitions.length, new byte[0]);
    }
    int index = (int) offset;
    if (index >= partitions[partition].length) {
      partitions[partition] = Arrays.copyOf(partitions[partition], index + index / 2 + 16);
    }
    int count = Math.min(Byte.MAX_VALUE, partitions[partition][index] + 1);
    partitions[partition][index] = (byte) count;
    return count;
  }

  public int get(int partition, long offset) {
    return partition < partitions.length && offset < partitions[partition].length
        ? partitions[partition][(int) offset]
        : 0;
  }

  public RecordSet atLeast(int times) {
    RecordSet.Builder records = new RecordSet.Builder();
    for (int partition = 0; partition < partitions.length; partition++) {
      for (int offset = 0; offset < partitions[partition].length; offset++) {
        if (partitions[partition][offset] >= times) {
          records.add(partition, offset);
        }
      }
    }
    return records.build();
  }
}
