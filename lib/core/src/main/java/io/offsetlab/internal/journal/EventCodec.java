package io.offsetlab.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Turns an event into bytes and back, component by component. */
final class EventCodec {
  /** Keeps an entry well within a window of the journal. */
  private static final int LONGEST_TEXT = 10_000;

  private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new ConcurrentHashMap<>();

  private EventCodec() {}

  // A journal is read by the same build that wrote it, so ordinals are safe.
  @SuppressWarnings("EnumOrdinal")
  static void write(ByteBuffer out, Object value) {
    if (value instanceof Long number) {
      out.putLong(number);
    } else if (value instanceof Integer number) {
      out.putInt(number);
    } else if (value instanceof Boolean flag) {
      out.putInt(flag ? 1 : 0);
    } else if (value instanceof Enum<?> constant) {
      out.putInt(constant.ordinal());
    } else if (value instanceof String text) {
      byte[] bytes = text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes(UTF_8);
      out.putInt(bytes.length).put(bytes);
    } else if (value instanceof List<?> texts) {
      out.putInt(texts.size());
      texts.forEach(text -> write(out, text));
    } else if (value instanceof Map<?, ?> texts) {
      write(out, List.copyOf(texts.keySet()));
      write(out, List.copyOf(texts.values()));
    } else {
      try {
        for (RecordComponent component : components(value.getClass())) {
          write(out, component.getAccessor().invoke(value));
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static Object read(ByteBuffer in, Class<?> type) throws ReflectiveOperationException {
    if (type == long.class) {
      return in.getLong();
    } else if (type == int.class) {
      return in.getInt();
    } else if (type == boolean.class) {
      return in.getInt() == 1;
    } else if (type.isEnum()) {
      return type.getEnumConstants()[in.getInt()];
    } else if (type == String.class) {
      return text(in);
    } else if (type == List.class) {
      return texts(in);
    } else if (type == Map.class) {
      Map<String, String> map = new TreeMap<>();
      List<String> keys = texts(in);
      texts(in).forEach(value -> map.put(keys.get(map.size()), value));
      return map;
    }
    List<Object> values = new ArrayList<>();
    for (RecordComponent component : components(type)) {
      values.add(read(in, component.getType()));
    }
    return type.getConstructors()[0].newInstance(values.toArray());
  }

  static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes.length == 0 ? "" : new String(bytes, UTF_8);
  }

  private static List<String> texts(ByteBuffer in) {
    return IntStream.range(0, in.getInt()).mapToObj(i -> text(in)).toList();
  }

  private static RecordComponent[] components(Class<?> type) {
    return COMPONENTS.computeIfAbsent(type, Class::getRecordComponents);
  }
}
