package io.offsetlab.programs;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A {@link Shop} that first asks BROKERS about its topic, before it has any consumer. */
public final class Greeter {
  private Greeter() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", System.getenv("BROKERS"), "max.block.ms", "10000");
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.partitionsFor("shop");
    }
    Shop.main(args);
  }
}
