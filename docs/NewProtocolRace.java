import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Counts the batches that auto-commit stores before the application has processed any of their
 * records.
 */
public final class NewProtocolRace {
  private static final int BATCH = 10;
  private static final int BATCHES = 20;

  private NewProtocolRace() {}

  /** Takes a broker's address. Creates a topic and two groups, and deletes them again. */
  public static void main(String[] args) throws Exception {
    String topic = "race-" + UUID.randomUUID();
    Map<String, Object> address = Map.of("bootstrap.servers", args[0]);
    try (Admin admin = Admin.create(address)) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
      try (var producer =
          new KafkaProducer<>(address, new StringSerializer(), new StringSerializer())) {
        for (int i = 0; i < BATCH * BATCHES; i++) {
          producer.send(new ProducerRecord<>(topic, Integer.toString(i)));
        }
      }
      for (String protocol : List.of("classic", "consumer")) {
        System.out.printf(
            "kafka-clients %s, group.protocol=%s: %d of %d batches were committed before they were"
                + " processed%n",
            clientVersion(), protocol, countEarlyCommits(args[0], admin, topic, protocol), BATCHES);
        admin.deleteConsumerGroups(List.of(topic + protocol)).all().get();
      }
      admin.deleteTopics(List.of(topic)).all().get();
    }
  }

  /** AppInfoParser would do, but it is in another package from 4.4.0 on. */
  private static String clientVersion() throws IOException {
    Properties properties = new Properties();
    try (var file = KafkaConsumer.class.getResourceAsStream("/kafka/kafka-version.properties")) {
      properties.load(file);
    }
    return properties.getProperty("version");
  }

  private static int countEarlyCommits(String address, Admin admin, String topic, String protocol)
      throws Exception {
    String group = topic + protocol;
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            address,
            "group.id",
            group,
            "group.protocol",
            protocol,
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            BATCH,
            "auto.commit.interval.ms",
            100);
    int early = 0;
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      for (long processed = 0; processed < BATCH * BATCHES; ) {
        int count = consumer.poll(Duration.ofMillis(100)).count();
        if (count > 0) {
          // The application is slow to start on the batch. A crash here loses whatever is
          // committed.
          Thread.sleep(200);
          var commit =
              admin
                  .listConsumerGroupOffsets(group)
                  .partitionsToOffsetAndMetadata()
                  .get()
                  .get(new TopicPartition(topic, 0));
          early += commit != null && commit.offset() > processed ? 1 : 0;
          processed += count;
        }
      }
    }
    return early;
  }
}
