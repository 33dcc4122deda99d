package io.offsetlab.internal.history;

import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The events that occur for every record, in order of time, in primitive columns: 21 bytes each.
 */
public final class RecordEvents {
  private static final Kind[] KINDS = Kind.values();

  private final Builder columns;

  /** Collects events in any order. */
  public static final class Builder {
    private final List<String> texts = new ArrayList<>(List.of(""));
    private final Map<String, Integer> textIds = new HashMap<>(Map.of("", 0));
    private byte[] kinds = {};
    private long[] times = {};
    private short[] processes = {};
    private short[] partitions = {};
    private int[] offsets = {};
    private int[] textOf = {};
    private int size;

    // The ordinal never leaves this class.
    @SuppressWarnings("EnumOrdinal")
    public void add(Event event) {
      if (size == times.length) {
        copyFrom(this, size + size / 2 + 64);
      }
      kinds[size] = (byte) event.kind().ordinal();
      times[size] = event.time();
      processes[size] = (short) event.process();
      partitions[size] = (short) event.partition();
      offsets[size] = (int) event.offset();
      textOf[size] =
          event.text().isEmpty() ? 0 : textIds.computeIfAbsent(event.text(), this::newText);
      size++;
    }

    private int newText(String text) {
      texts.add(text);
      return texts.size() - 1;
    }

    private void copyFrom(Builder source, int capacity) {
      kinds = Arrays.copyOf(source.kinds, capacity);
      times = Arrays.copyOf(source.times, capacity);
      processes = Arrays.copyOf(source.processes, capacity);
      partitions = Arrays.copyOf(source.partitions, capacity);
      offsets = Arrays.copyOf(source.offsets, capacity);
      textOf = Arrays.copyOf(source.textOf, capacity);
      size = source.size;
    }

    private Event get(int i) {
      return new Event(
          KINDS[kinds[i]],
          times[i],
          processes[i],
          -1,
          partitions[i],
          offsets[i],
          offsets[i] + 1L,
          texts.get(textOf[i]));
    }

    public RecordEvents build() {
      Builder sorted = new Builder();
      if (IntStream.range(1, size).allMatch(i -> times[i - 1] <= times[i])) {
        sorted.copyFrom(this, size);
        sorted.texts.addAll(texts.subList(1, texts.size()));
      } else {
        // Only processes that ran side by side come out of order.
        IntStream.range(0, size)
            .boxed()
            .sorted(Comparator.comparingLong(i -> times[i]))
            .forEach(i -> sorted.add(get(i)));
      }
      return new RecordEvents(sorted);
    }
  }

  private RecordEvents(Builder columns) {
    this.columns = columns;
  }

  public Stream<Event> stream() {
    return IntStream.range(0, columns.size).mapToObj(columns::get);
  }

  public Stream<Event> of(Kind kind) {
    return IntStream.range(0, columns.size)
        .filter(i -> KINDS[columns.kinds[i]] == kind)
        .mapToObj(columns::get);
  }

  /** The records that have at least one event of a kind. */
  public RecordSet records(Kind kind) {
    RecordSet.Builder records = new RecordSet.Builder();
    of(kind).forEach(event -> records.add(event.partition(), event.offset()));
    return records.build();
  }
}
