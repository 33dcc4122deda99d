package io.offsetlab.internal.history;

import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The events that occur for every record, in primitive columns: 16 bytes each. */
final class RecordEvents {
  /** What many events have in common. */
  private record Shape(int process, Phase phase, Log log, String detail) {}

  private final List<Shape> shapes = new ArrayList<>();
  private final Map<Shape, Integer> shapeIds = new HashMap<>();
  private long[] times = {};
  private int[] offsets = {};
  private int[] shapeOf = {};
  private int size;

  void add(Handling event) {
    if (size == times.length) {
      times = Arrays.copyOf(times, size + size / 2 + 64);
      offsets = Arrays.copyOf(offsets, times.length);
      shapeOf = Arrays.copyOf(shapeOf, times.length);
    }
    Shape shape = new Shape(event.process(), event.phase(), event.log(), event.detail());
    times[size] = event.time();
    offsets[size] = (int) event.offset();
    shapeOf[size] = shapeIds.computeIfAbsent(shape, unknown -> shapes.size());
    if (shapeOf[size++] == shapes.size()) {
      shapes.add(shape);
    }
  }

  private Handling get(int i) {
    Shape shape = shapes.get(shapeOf[i]);
    return new Handling(
        times[i], shape.process(), shape.phase(), shape.log(), offsets[i], shape.detail());
  }

  /** A copy, in order of time. Only processes that ran side by side come out of order. */
  RecordEvents sorted() {
    IntStream order = IntStream.range(0, size);
    if (IntStream.range(1, size).anyMatch(i -> times[i - 1] > times[i])) {
      order = order.boxed().sorted(Comparator.comparingLong(i -> times[i])).mapToInt(i -> i);
    }
    int[] indexes = order.toArray();
    RecordEvents sorted = new RecordEvents();
    sorted.shapes.addAll(shapes);
    sorted.times = IntStream.of(indexes).mapToLong(i -> times[i]).toArray();
    sorted.offsets = IntStream.of(indexes).map(i -> offsets[i]).toArray();
    sorted.shapeOf = IntStream.of(indexes).map(i -> shapeOf[i]).toArray();
    sorted.size = size;
    return sorted;
  }

  Stream<Handling> stream(Predicate<Phase> wanted) {
    return IntStream.range(0, size)
        .filter(i -> wanted.test(shapes.get(shapeOf[i]).phase()))
        .mapToObj(this::get);
  }
}
