package io.offsetlab.internal.history;

import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable set of records, each known by partition and offset, held as bits. */
public final class RecordSet {
  public static final RecordSet EMPTY = new Builder().build();

  private static final int RANGES_SHOWN = 6;

  private final SortedMap<Integer, BitSet> partitions;

  /** Offsets from first up to, not including, end. */
  public record Range(int partition, long first, long end) {
    public long count() {
      return end - first;
    }
  }

  /** A growing set. */
  public static final class Builder {
    private final SortedMap<Integer, BitSet> partitions = new TreeMap<>();

    public Builder add(int partition, long offset) {
      return add(partition, offset, offset + 1);
    }

    public Builder add(int partition, long first, long end) {
      bits(partition).set((int) first, (int) end);
      return this;
    }

    public Builder addAll(RecordSet records) {
      records.partitions.forEach((partition, bits) -> bits(partition).or(bits));
      return this;
    }

    public void remove(int partition, long first, long end) {
      bits(partition).clear((int) first, (int) end);
    }

    public boolean contains(int partition, long offset) {
      return bits(partition).get((int) offset);
    }

    public long count() {
      return partitions.values().stream().mapToLong(BitSet::cardinality).sum();
    }

    public boolean isEmpty() {
      return partitions.values().stream().allMatch(BitSet::isEmpty);
    }

    /** True if every one of {@code records} is in this set. */
    public boolean covers(RecordSet records) {
      return records.minus(build()).isEmpty();
    }

    private BitSet bits(int partition) {
      return partitions.computeIfAbsent(partition, p -> new BitSet());
    }

    public RecordSet build() {
      SortedMap<Integer, BitSet> copy = new TreeMap<>();
      partitions.forEach(
          (partition, bits) -> {
            if (!bits.isEmpty()) {
              copy.put(partition, (BitSet) bits.clone());
            }
          });
      return new RecordSet(copy);
    }
  }

  private RecordSet(SortedMap<Integer, BitSet> partitions) {
    this.partitions = partitions;
  }

  public long count() {
    return partitions.values().stream().mapToLong(BitSet::cardinality).sum();
  }

  public boolean isEmpty() {
    return partitions.isEmpty();
  }

  public boolean contains(int partition, long offset) {
    BitSet bits = partitions.get(partition);
    return bits != null && bits.get((int) offset);
  }

  /** True if it has a record from {@code first} up to, not including, {@code end}. */
  public boolean anyIn(int partition, long first, long end) {
    BitSet bits = partitions.get(partition);
    int next = bits == null ? -1 : bits.nextSetBit((int) first);
    return next >= 0 && next < end;
  }

  public List<Integer> partitions() {
    return List.copyOf(partitions.keySet());
  }

  public List<Long> offsets(int partition) {
    return partitions.getOrDefault(partition, new BitSet()).stream()
        .mapToObj(offset -> (long) offset)
        .toList();
  }

  public static RecordSet of(Range range) {
    return new Builder().add(range.partition(), range.first(), range.end()).build();
  }

  /** The offset after a partition's last record; 0 if it has none. */
  public long end(int partition) {
    BitSet bits = partitions.get(partition);
    return bits == null ? 0 : bits.length();
  }

  public RecordSet minus(RecordSet other) {
    Builder rest = new Builder().addAll(this);
    other.partitions.forEach((partition, bits) -> rest.bits(partition).andNot(bits));
    return rest.build();
  }

  public RecordSet plus(RecordSet other) {
    return new Builder().addAll(this).addAll(other).build();
  }

  public RecordSet intersect(RecordSet other) {
    return minus(minus(other));
  }

  public List<Range> ranges() {
    List<Range> ranges = new ArrayList<>();
    partitions.forEach(
        (partition, bits) -> {
          for (int first = bits.nextSetBit(0);
              first >= 0;
              first = bits.nextSetBit(bits.nextClearBit(first))) {
            ranges.add(new Range(partition, first, bits.nextClearBit(first)));
          }
        });
    return ranges;
  }

  /** "30-39, 50" if all are in partition 0, else "partition 1: 30-39; partition 2: 7". */
  @Override
  public String toString() {
    List<Range> ranges = ranges();
    boolean named = !partitions().equals(List.of(0));
    StringBuilder text = new StringBuilder();
    int partition = -1;
    for (Range range : ranges.subList(0, Math.min(RANGES_SHOWN, ranges.size()))) {
      if (range.partition() == partition) {
        text.append(", ");
      } else if (named) {
        text.append(partition < 0 ? "" : "; ")
            .append("partition ")
            .append(range.partition())
            .append(": ");
      }
      partition = range.partition();
      text.append(Words.range(range.first(), range.end()));
    }
    if (ranges.size() > RANGES_SHOWN) {
      text.append(" and ").append(Words.count(ranges.size() - RANGES_SHOWN, "more range"));
    }
    return ranges.isEmpty() ? "none" : text.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordSet that && partitions.equals(that.partitions);
  }

  @Override
  public int hashCode() {
    return partitions.hashCode();
  }
}
