package io.offsetlab.programs;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;

/** A Kafka Streams program that counts each key, and writes "key=count" to the file EFFECTS. */
public final class KeyCounter {
  private KeyCounter() {}

  static void store(String value) {}

  public static void main(String[] args) {
    Path effects = Path.of(System.getenv("EFFECTS"));
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(
            System.getenv("OFFSETLAB_TOPIC"), Consumed.with(Serdes.String(), Serdes.String()))
        .peek((key, value) -> store(value))
        .groupByKey()
        .count(Materialized.as(Stores.inMemoryKeyValueStore("counts")))
        .toStream()
        .foreach((key, count) -> Lines.append(effects, key + "=" + count));

    Properties settings = new Properties();
    settings.put("bootstrap.servers", "");
    settings.put("application.id", System.getenv("OFFSETLAB_GROUP"));
    settings.put("state.dir", effects + "-state");
    settings.put("statestore.cache.max.bytes", "0");
    settings.put("commit.interval.ms", "100");
    KafkaStreams streams = new KafkaStreams(builder.build(), settings);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> streams.close(Duration.ofSeconds(5))));
    streams.start();
  }
}
