package io.offsetlab.bench;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** What both sides of the start-up measure do once they have a cluster. */
final class FirstRecord {
  static final String ACKNOWLEDGED = "acknowledged";

  private FirstRecord() {}

  static void write(String bootstrapServers, int replicas)
      throws ExecutionException, InterruptedException {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", 10);
    try (Admin admin = Admin.create(settings);
        Producer<String, String> producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      admin.createTopics(List.of(new NewTopic("first", 1, (short) replicas))).all().get();
      producer.send(new ProducerRecord<>("first", "record")).get();
      System.out.println(ACKNOWLEDGED);
    }
  }
}
