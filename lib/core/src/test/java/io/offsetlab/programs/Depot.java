package io.offsetlab.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A consumer that commits after each batch of three. Its first argument chooses what else it does.
 * It keeps its own account in the file EFFECTS, and OTHER names a second topic or group. It has no
 * brokers of its own, so it reaches none unless it is redirected.
 */
public final class Depot {
  private static final String TOPIC = System.getenv("OFFSETLAB_TOPIC");
  private static final String GROUP = System.getenv("OFFSETLAB_GROUP");
  private static final String OTHER = System.getenv("OTHER");
  private static final Path EFFECTS = Path.of(System.getenv("EFFECTS"));
  private static final ExecutorService WORKER = Executors.newSingleThreadExecutor();

  private static volatile boolean running = true;

  private Depot() {}

  static void store(ConsumerRecord<String, String> record) {
    Lines.append(EFFECTS, record.key());
  }

  static CompletableFuture<Void> storeLater(ConsumerRecord<String, String> record) {
    return CompletableFuture.runAsync(
        () -> {
          LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
          Lines.append(EFFECTS, record.key());
        },
        WORKER);
  }

  static void storeTagged(int quantity, List<String> tags) {
    Lines.append(EFFECTS, quantity);
  }

  /** Sends each record on, and does not wait for the answer. */
  record Forwarder(KafkaProducer<String, String> producer) {
    void forward(ConsumerRecord<String, String> record) {
      producer.send(new ProducerRecord<>(OTHER, record.key(), record.value()));
    }
  }

  public static void main(String[] args) throws Exception {
    Properties settings = consumerSettings(GROUP);
    switch (args[0]) {
      case "failAtStart" -> throw new UnsupportedOperationException("no licence file");
      case "future" -> consume(settings, Depot::storeLater, TOPIC);
      case "tags" -> consume(settings, Depot::tag, TOPIC);
      case "forward" -> forward(settings);
      case "twoTopics" -> dropTheOtherTopic(settings);
      case "twoGroups" -> twoGroups(settings);
      case "retryGroup" -> retryInAnotherGroup(settings);
      case "checkpoint" -> keepACheckpoint(settings);
      case "ownTopic" -> makeATopicAndAGroup(settings);
      case "defaults" -> useDefaults(settings);
      case "longSession" -> {
        settings.put("session.timeout.ms", "75000");
        consume(settings, Depot::store, TOPIC);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void tag(ConsumerRecord<String, String> record) {
    int quantity = Integer.parseInt(record.value());
    List<String> tags = new ArrayList<>();
    if (quantity % 2 == 0) {
      tags.add("even");
    }
    storeTagged(quantity, tags);
  }

  private static void forward(Properties settings) {
    Forwarder forwarder = new Forwarder(producer(2000));
    Runtime.getRuntime().addShutdownHook(new Thread(forwarder.producer()::close));
    consume(settings, forwarder::forward, TOPIC);
  }

  private static void dropTheOtherTopic(Properties settings) {
    settings.put("auto.offset.reset", "earliest");
    consume(
        settings,
        record -> {
          if (record.topic().equals(TOPIC)) {
            store(record);
          }
        },
        TOPIC,
        OTHER);
  }

  private static void twoGroups(Properties settings) {
    Properties audit = consumerSettings(OTHER);
    audit.put("auto.offset.reset", "earliest");
    CompletableFuture<Void> auditing = new CompletableFuture<>();
    new Thread(() -> consume(audit, record -> auditing.complete(null), TOPIC)).start();
    auditing.join();
    consume(settings, Depot::store, TOPIC);
  }

  /** The retry group joins only once record 1 is in its topic, and resets to latest. */
  private static void retryInAnotherGroup(Properties settings) {
    consume(
        settings,
        record -> {
          if (record.offset() != 1) {
            store(record);
            return;
          }
          try (var producer = producer(0)) {
            producer.send(new ProducerRecord<>(OTHER, record.key(), record.value()));
          }
          new Thread(() -> consume(consumerSettings(GROUP + "-retry"), Depot::store, OTHER))
              .start();
        },
        TOPIC);
  }

  /** Passes over every key that its checkpoint holds. */
  private static void keepACheckpoint(Properties settings) throws Exception {
    Path folder = Path.of(System.getenv("OFFSETLAB_DIR"));
    try (Stream<Path> files = Files.list(folder)) {
      Lines.append(EFFECTS, "files: " + files.count());
    }
    Path checkpoint = folder.resolve("checkpoint");
    consume(
        settings,
        record -> {
          if (!Lines.of(checkpoint).contains(record.key())) {
            Lines.append(checkpoint, record.key());
            store(record);
          }
        },
        TOPIC);
  }

  private static void makeATopicAndAGroup(Properties settings) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", ""))) {
      boolean topic = admin.listTopics().names().get().contains(OTHER);
      boolean group =
          admin.listGroups().all().get().stream().anyMatch(each -> each.groupId().equals(OTHER));
      Lines.append(EFFECTS, "topic: " + topic + ", group: " + group);
      if (!topic) {
        admin.createTopics(List.of(new NewTopic(OTHER, 1, (short) 1))).all().get();
      }
    }
    try (var consumer = new KafkaConsumer<String, String>(consumerSettings(OTHER))) {
      TopicPartition partition = new TopicPartition(OTHER, 0);
      consumer.assign(List.of(partition));
      consumer.commitSync(Map.of(partition, new OffsetAndMetadata(0)));
    }
    consume(settings, Depot::store, TOPIC);
  }

  private static void useDefaults(Properties defaults) {
    Properties settings = new Properties(defaults);
    settings.put("key.deserializer", StringDeserializer.class.getName());
    settings.put("value.deserializer", StringDeserializer.class.getName());
    Lines.append(EFFECTS, "batch: " + new ConsumerConfig(settings).getInt("max.poll.records"));
    consume(settings, Depot::store, TOPIC);
  }

  private static void consume(
      Properties settings, Consumer<ConsumerRecord<String, String>> action, String... topics) {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  running = false;
                  closed.join();
                }));
    try (var consumer = new KafkaConsumer<String, String>(settings)) {
      consumer.subscribe(List.of(topics));
      while (running) {
        ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
        if (!records.isEmpty()) {
          records.forEach(action);
          consumer.commitSync();
        }
      }
    } finally {
      closed.complete(null);
    }
  }

  private static Properties consumerSettings(String group) {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", "");
    settings.put("group.id", group);
    settings.put("enable.auto.commit", "false");
    settings.put("max.poll.records", "3");
    settings.put("key.deserializer", StringDeserializer.class.getName());
    settings.put("value.deserializer", StringDeserializer.class.getName());
    return settings;
  }

  private static KafkaProducer<String, String> producer(int lingerMillis) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", "", "linger.ms", lingerMillis),
        new StringSerializer(),
        new StringSerializer());
  }
}
