package io.offsetlab.programs;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Reads orders and payments in the group "shop", and orders again in the group "audit". Its
 * argument names the handler that misses record 2, if any does.
 */
public final class Mall {
  private Mall() {}

  static void store(ConsumerRecord<String, String> order) {}

  static void book(ConsumerRecord<String, String> payment) {}

  /** Takes a copy of the text, which the other group has polled too. */
  static void audit(String order) {}

  public static void main(String[] args) {
    new Thread(() -> read("audit", List.of("orders"), args[0])).start();
    read("shop", List.of("orders", "payments"), args[0]);
  }

  private static void read(String group, List<String> topics, String careless) {
    Map<String, Object> settings =
        Map.of("group.id", group, "enable.auto.commit", false, "max.poll.records", 5);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(topics);
      while (true) {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
          String handler =
              group.equals("audit") ? "audit" : record.topic().equals("orders") ? "store" : "book";
          switch (handler.equals(careless) && record.offset() == 2 ? "" : handler) {
            case "store" -> store(record);
            case "book" -> book(record);
            case "audit" -> audit(new StringBuilder(record.value()).toString());
            default -> {}
          }
        }
        consumer.commitSync();
      }
    }
  }
}
