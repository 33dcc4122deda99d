package io.offsetlab.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Traces a handler's arguments back to the records that they came from. In order of trust: the
 * record itself; the very object that was polled, or was parsed or built from one; text equal to
 * one record's value; the one record whose value this thread has just read. It never guesses
 * between two.
 */
final class Lineage {
  private static final String RECORD_CLASS = "org.apache.kafka.clients.consumer.ConsumerRecord";

  /** Marks a value that several records have, such as a cached Integer. */
  private static final Source AMBIGUOUS = new Source(-2, -1);

  private static final int LONGEST_MATCHED_TEXT = 4096;
  private static final int MOST_MATCHED_TEXTS = 100_000;

  /** A record by its journalled partition, which is -1 in a topic that is not the run's. */
  record Source(int partition, long offset) {
    boolean isOurs() {
      return partition >= 0;
    }
  }

  /** What one thread has read since its last poll or handler call. */
  private static final class Reads {
    @Nullable Source last;
    boolean several;

    /** Whether an object has been credited to the last read already. */
    boolean spent;

    boolean muted;
  }

  private final Orders orders;
  private final WeakIdentityMap<Source> objects = new WeakIdentityMap<>();
  private final Map<String, Source> texts = new ConcurrentHashMap<>();
  private final ThreadLocal<Reads> reads = ThreadLocal.withInitial(Reads::new);

  Lineage(Orders orders) {
    this.orders = orders;
  }

  void polled(Iterable<?> records) {
    reads.get().muted = true;
    for (Object record : records) {
      Object value = Reflect.callNullable(record, "value");
      Source source = sourceOf(record);
      if (value != null) {
        objects.merge(value, source, Lineage::agree);
        String text =
            value instanceof byte[] bytes
                ? new String(bytes, UTF_8)
                : value instanceof String string ? string : null;
        if (text != null
            && text.length() <= LONGEST_MATCHED_TEXT
            && (texts.size() < MOST_MATCHED_TEXTS || texts.containsKey(text))) {
          texts.merge(text, source, Lineage::agree);
        }
      }
    }
    forgetReads();
  }

  private static Source agree(Source one, Source other) {
    return one.equals(other) ? one : AMBIGUOUS;
  }

  void read(Object record) {
    Reads own = reads.get();
    if (!own.muted) {
      Source source = sourceOf(record);
      own.several |= own.last != null && !own.last.equals(source);
      own.spent &= source.equals(own.last);
      own.last = source;
    }
  }

  void forgetReads() {
    reads.remove();
  }

  /**
   * Credits a new object to the value just read. A second one built on the same read stays
   * untraced.
   */
  void constructed(Object value) {
    Reads own = reads.get();
    if (own.last != null && objects.get(value) == null && !own.spent) {
      objects.merge(value, own.last, Lineage::agree);
      own.spent = true;
    }
  }

  void parsed(@Nullable Object input, @Nullable Object result) {
    Source source = input == null ? null : lookUp(input);
    if (source != null && result != null) {
      objects.merge(result, source, (guessed, known) -> known);
    }
  }

  /**
   * The records behind a call, in order: none for an empty batch, and nothing if they cannot be
   * told.
   */
  Optional<Set<Source>> trace(@Nullable Object[] arguments) {
    List<Object> given = Arrays.stream(arguments).filter(Objects::nonNull).toList();
    // A record outranks a value, and a value outranks text, which might be a key or a header that
    // looks like one.
    List<Function<Object, @Nullable Source>> ways =
        List.of(this::asRecord, this::byIdentity, this::lookUp);
    for (Function<Object, @Nullable Source> way : ways) {
      for (Object argument : given) {
        Optional<Set<Source>> traced = trace(argument, way);
        if (traced.isPresent()) {
          return traced;
        }
      }
    }
    if (given.stream().anyMatch(argument -> elements(argument).filter(List::isEmpty).isPresent())) {
      return Optional.of(Set.of());
    }
    Reads own = reads.get();
    boolean batch =
        given.stream()
            .anyMatch(argument -> elements(argument).filter(list -> list.size() > 1).isPresent());
    return own.last == null || own.several || batch || arguments.length == 0
        ? Optional.empty()
        : Optional.of(Set.of(own.last));
  }

  private static Optional<Set<Source>> trace(
      Object argument, Function<Object, @Nullable Source> way) {
    Source whole = way.apply(argument);
    if (whole != null) {
      return Optional.of(Set.of(whole));
    }
    Set<Source> sources = new LinkedHashSet<>();
    for (Object element : elements(argument).orElse(List.of())) {
      Source source = element == null ? null : way.apply(element);
      if (source == null) {
        return Optional.empty();
      }
      sources.add(source);
    }
    return sources.isEmpty() ? Optional.empty() : Optional.of(sources);
  }

  /** Only what can be walked without using it up. */
  private static Optional<List<@Nullable Object>> elements(Object argument) {
    List<@Nullable Object> elements = new ArrayList<>();
    if (argument instanceof Object[] array) {
      elements.addAll(Arrays.asList(array));
    } else if (argument instanceof Collection<?>
        || argument.getClass().getName().equals(RECORD_CLASS + "s")) {
      ((Iterable<?>) argument).forEach(elements::add);
    } else {
      return Optional.empty();
    }
    return Optional.of(elements);
  }

  private @Nullable Source asRecord(Object argument) {
    for (Class<?> type = argument.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(RECORD_CLASS)) {
        return sourceOf(argument);
      }
    }
    return null;
  }

  /** Small numbers are shared objects, so one that is passed beside the value could pass for it. */
  private @Nullable Source byIdentity(Object argument) {
    Source source =
        argument instanceof Number || argument instanceof Boolean ? null : objects.get(argument);
    return AMBIGUOUS.equals(source) ? null : source;
  }

  private @Nullable Source lookUp(Object argument) {
    Source source = objects.get(argument);
    if (source == null && (argument instanceof String || argument instanceof byte[])) {
      source =
          texts.get(
              argument instanceof byte[] bytes ? new String(bytes, UTF_8) : argument.toString());
    }
    return AMBIGUOUS.equals(source) ? null : source;
  }

  private Source sourceOf(Object record) {
    int partition = (Integer) Reflect.call(record, "partition");
    return new Source(
        orders.journalled((String) Reflect.call(record, "topic"), partition),
        (Long) Reflect.call(record, "offset"));
  }
}
