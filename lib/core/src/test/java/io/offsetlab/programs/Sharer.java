package io.offsetlab.programs;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Polls a share consumer a few times, and exits. */
public final class Sharer {
  private Sharer() {}

  static void store(ConsumerRecord<String, String> record) {}

  public static void main(String[] args) {
    Map<String, Object> settings = Map.of("bootstrap.servers", "", "group.id", "workers");
    try (var consumer =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(System.getenv("OFFSETLAB_TOPIC")));
      for (int poll = 0; poll < 5; poll++) {
        consumer.poll(Duration.ofMillis(100)).forEach(Sharer::store);
      }
    }
  }
}
