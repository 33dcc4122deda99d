package io.offsetlab.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Tells which record of the run a row in a sink, or a copy in another topic, came from. */
final class Origins {
  /** A record of the run's topic. */
  record Place(int partition, long offset) {}

  private final Map<String, List<Place>> byKey = new HashMap<>();
  private final Map<UUID, List<Place>> byValue = new HashMap<>();

  void add(ConsumerRecord<byte[], byte[]> record) {
    Place place = new Place(record.partition(), record.offset());
    if (record.key() != null) {
      add(byKey.computeIfAbsent(new String(record.key(), UTF_8), key -> new ArrayList<>(1)), place);
    }
    if (record.value() != null) {
      add(
          byValue.computeIfAbsent(
              UUID.nameUUIDFromBytes(record.value()), value -> new ArrayList<>(1)),
          place);
    }
  }

  private static void add(List<Place> places, Place place) {
    if (places.isEmpty() || !places.get(places.size() - 1).equals(place)) {
      places.add(place);
    }
  }

  List<Place> withKey(String key) {
    return byKey.getOrDefault(key, List.of());
  }

  /**
   * By the headers that Spring Kafka adds; else by key and value, or whichever of them is unique.
   */
  Optional<Place> of(ConsumerRecord<byte[], byte[]> copy) {
    for (String prefix : List.of("kafka_original-", "kafka_dlt-original-")) {
      Optional<ByteBuffer> partition = firstHeader(copy, prefix + "partition", Integer.BYTES);
      Optional<ByteBuffer> offset = firstHeader(copy, prefix + "offset", Long.BYTES);
      if (partition.isPresent() && offset.isPresent()) {
        return Optional.of(new Place(partition.get().getInt(), offset.get().getLong()));
      }
    }
    List<Place> sameKey = copy.key() == null ? List.of() : withKey(new String(copy.key(), UTF_8));
    List<Place> sameValue =
        copy.value() == null
            ? List.of()
            : byValue.getOrDefault(UUID.nameUUIDFromBytes(copy.value()), List.of());
    return Stream.of(sameKey.stream().filter(sameValue::contains).toList(), sameValue, sameKey)
        .filter(places -> places.size() == 1)
        .map(places -> places.get(0))
        .findFirst();
  }

  private static Optional<ByteBuffer> firstHeader(
      ConsumerRecord<?, ?> record, String name, int bytes) {
    return StreamSupport.stream(record.headers().headers(name).spliterator(), false)
        .findFirst()
        .map(Header::value)
        .filter(value -> value.length == bytes)
        .map(ByteBuffer::wrap);
  }
}
