package io.offsetlab.internal.cluster;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.AwakeClock;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads stretches of a topic, without joining any group. */
final class LogReader implements AutoCloseable {
  private final Cluster cluster;
  private final Topic topic;
  private final KafkaConsumer<byte[], byte[]> consumer;

  LogReader(Cluster cluster, Topic topic, boolean committedOnly) {
    this.cluster = cluster;
    this.topic = topic;
    Map<String, Object> config = cluster.clientConfig();
    config.put("isolation.level", committedOnly ? "read_committed" : "read_uncommitted");
    config.put("auto.offset.reset", "earliest");
    config.put("allow.auto.create.topics", false);
    config.put("max.poll.records", 10_000);
    config.put("fetch.max.bytes", 4 << 20);
    // A fetch that waits for more would hold up the next read, and close().
    config.put("fetch.max.wait.ms", 1);
    consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Reads partition p from {@code from[p]} up to, not including, {@code to[p]}. */
  public void read(
      List<Long> from, List<Long> to, Consumer<ConsumerRecord<byte[], byte[]>> listener) {
    List<TopicPartition> unread =
        IntStream.range(0, to.size())
            .filter(p -> from.get(p) < to.get(p))
            .mapToObj(p -> new TopicPartition(topic.name(), p))
            .collect(Collectors.toCollection(ArrayList::new));
    try {
      consumer.assign(unread);
      unread.forEach(partition -> consumer.seek(partition, from.get(partition.partition())));
      AwakeClock sinceLastRecord = new AwakeClock();
      while (!unread.isEmpty()) {
        cluster.backend().checkAlive();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(20));
        for (ConsumerRecord<byte[], byte[]> record : records) {
          if (record.offset() < to.get(record.partition())) {
            listener.accept(record);
          }
        }
        if (!records.isEmpty()) {
          sinceLastRecord = new AwakeClock();
        } else if (sinceLastRecord.elapsed().compareTo(Cluster.CALL_LIMIT) > 0) {
          String limit = Words.seconds(Cluster.CALL_LIMIT);
          throw new LabException("Could not read " + unread + " to the end within " + limit + ".");
        }
        unread.removeIf(partition -> consumer.position(partition) >= to.get(partition.partition()));
      }
    } catch (InterruptException e) {
      throw Await.stopped();
    }
  }

  @Override
  public void close() {
    Await.despiteInterrupt(consumer::close);
  }
}
