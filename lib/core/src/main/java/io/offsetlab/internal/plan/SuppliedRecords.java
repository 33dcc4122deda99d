package io.offsetlab.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns the user's own records into bytes. */
public final class SuppliedRecords {
  /** A record must name a topic; the run's own takes this one's place. */
  private static final String ANY_TOPIC = "any";

  private SuppliedRecords() {}

  public static List<ProducerRecord<byte[], byte[]>> copyOf(
      List<? extends ProducerRecord<?, ?>> records) {
    Limits.between("The number of records", records.size(), 1, Limits.RECORDS);
    List<ProducerRecord<byte[], byte[]>> copies = new ArrayList<>();
    for (ProducerRecord<?, ?> record : records) {
      ProducerRecord<byte[], byte[]> copy =
          new ProducerRecord<>(
              ANY_TOPIC,
              record.partition(),
              record.timestamp(),
              bytes(record.key()),
              bytes(record.value()),
              List.of(record.headers().toArray()));
      Limits.between(
          "The size in bytes of record " + copies.size(), size(copy), 0, Limits.RECORD_BYTES);
      copies.add(copy);
    }
    return List.copyOf(copies);
  }

  public static int size(ProducerRecord<byte[], byte[]> record) {
    Stream<byte[]> headers = Arrays.stream(record.headers().toArray()).map(Header::value);
    return Stream.concat(Stream.of(record.key(), record.value()), headers)
        .filter(Objects::nonNull)
        .mapToInt(bytes -> bytes.length)
        .sum();
  }

  private static byte @Nullable [] bytes(@Nullable Object keyOrValue) {
    if (keyOrValue == null) {
      return null;
    }
    if (keyOrValue instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (keyOrValue instanceof String text) {
      return text.getBytes(UTF_8);
    }
    String rule = "A record's key and value must be String or byte[], not ";
    throw new IllegalArgumentException(
        rule + keyOrValue.getClass().getName() + ". Serialize them first.");
  }
}
