package io.offsetlab.internal.history;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** A small count for each record, stopping at 127. */
public final class Counts {
  private final Map<Log, byte[]> logs = new HashMap<>();

  /** Adds one and returns the new count. */
  public int increment(Log log, long offset) {
    int index = (int) offset;
    byte[] counts = logs.get(log);
    if (counts == null || index >= counts.length) {
      counts = Arrays.copyOf(counts == null ? new byte[0] : counts, index + index / 2 + 16);
      logs.put(log, counts);
    }
    counts[index] = (byte) Math.min(Byte.MAX_VALUE, counts[index] + 1);
    return counts[index];
  }

  public int get(Log log, long offset) {
    byte[] counts = logs.get(log);
    return counts != null && offset < counts.length ? counts[(int) offset] : 0;
  }

  public RecordSet atLeast(int times) {
    RecordSet.Builder records = new RecordSet.Builder();
    logs.forEach(
        (log, counts) -> {
          BitSet bits = records.bits(log);
          IntStream.range(0, counts.length)
              .filter(offset -> counts[offset] >= times)
              .forEach(bits::set);
        });
    return records.build();
  }
}
