package io.offsetlab.programs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A consumer with no knowledge of the lab. Its first argument chooses how it handles records. */
public final class Shop {
  private static volatile boolean running = true;

  record Item(int number) {}

  static class Base {
    void inherited(ConsumerRecord<String, String> record) {}
  }

  static final class Handlers extends Base {
    private final ExecutorService worker = Executors.newSingleThreadExecutor();
    private final Path sink = Path.of(System.getenv().getOrDefault("SINK", "unused"));
    private final List<String> uncommitted = new ArrayList<>();

    void record(ConsumerRecord<String, String> record) {}

    void batch(ConsumerRecords<String, String> records) {}

    void text(long offset, String value) {}

    void item(Item item) {}

    void overloaded(ConsumerRecord<String, String> record) {
      overloaded(record.value());
    }

    void overloaded(String value) {}

    void total(int total) {}

    void unused(String value) {}

    void handOff(ConsumerRecord<String, String> record) {
      worker.submit(
          () -> {
            Thread.sleep(150);
            return append(List.of(record.key()));
          });
    }

    void inTransaction(ConsumerRecord<String, String> record) {
      uncommitted.add(record.key());
    }

    void endTransaction() throws IOException {
      if (!uncommitted.contains("12")) {
        append(uncommitted);
      }
      uncommitted.clear();
    }

    private Path append(List<String> keys) throws IOException {
      return Files.write(sink, keys, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  private Shop() {}

  public static void main(String[] args) throws Exception {
    System.out.println("shop is starting");
    String mode = args[0];
    if (mode.equals("exit")
        || (mode.equals("once") && !new File(System.getenv("SINK")).createNewFile())) {
      System.out.println("lock file is in the way");
      System.exit(5);
    }
    Thread main = Thread.currentThread();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  running = false;
                  try {
                    main.join();
                  } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                  }
                }));
    Handlers handlers = new Handlers();
    try (var consumer =
        new KafkaConsumer<>(settings(true), new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(mode.equals("retry") ? List.of("shop", "shop-retry") : List.of("shop"));
      while (running) {
        ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
        if (!records.isEmpty()) {
          handle(mode, handlers, records);
          consumer.commitSync();
        }
      }
    }
  }

  private static Properties settings(boolean consumer) {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", System.getenv().getOrDefault("BROKERS", ""));
    settings.put("security.protocol", "SASL_SSL");
    settings.put(
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"shop\""
            + " password=\"top-secret\";");
    if (consumer) {
      settings.putAll(
          Map.of("group.id", "shop", "enable.auto.commit", "false", "max.poll.records", "10"));
    }
    return settings;
  }

  private static void handle(
      String mode, Handlers handlers, ConsumerRecords<String, String> records) throws IOException {
    int total = 0;
    for (ConsumerRecord<String, String> record : records) {
      switch (mode) {
        case "record", "once" -> handlers.record(record);
        case "leave" -> Stream.of(record).filter(each -> running).forEach(handlers::record);
        case "text" -> handlers.text(record.offset(), record.value());
        case "item" -> handlers.item(new Item(Integer.parseInt(record.value())));
        case "overloaded" -> handlers.overloaded(record);
        case "inherited" -> handlers.inherited(record);
        case "handOff" -> handlers.handOff(record);
        case "inTransaction" -> handlers.inTransaction(record);
        case "total" -> total += Integer.parseInt(record.value());
        case "retry" -> retry(handlers, record);
        default -> {}
      }
    }
    switch (mode) {
      case "batch" -> handlers.batch(records);
      case "total" -> handlers.total(total);
      case "inTransaction" -> handlers.endTransaction();
      default -> {}
    }
  }

  /** Record 3 works at its second try, and record 4 is given up on. */
  private static void retry(Handlers handlers, ConsumerRecord<String, String> record) {
    boolean first = record.topic().equals("shop");
    if (record.value().equals("4") || (first && record.value().equals("3"))) {
      try (var producer =
          new KafkaProducer<>(settings(false), new StringSerializer(), new StringSerializer())) {
        producer.send(
            new ProducerRecord<>(first ? "shop-retry" : "shop-dead", record.key(), record.value()));
      }
    } else {
      handlers.record(record);
    }
  }
}
