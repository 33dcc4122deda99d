package io.offsetlab.oracle;

import io.offsetlab.oracle.Design.Shape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * What became of a case's records, by its own files and the broker alone.
 *
 * @param lost had no effect, and a new consumer would start past them
 * @param due had no effect, and would come again
 * @param repeated had more than one effect
 */
record Truth(Set<Id> lost, Set<Id> due, Set<Id> repeated) {
  private static final Duration TRANSACTIONS_END_WITHIN = Duration.ofMinutes(2);

  static Truth of(List<Id> effects, Map<Integer, Long> resumeAt, Map<Integer, Long> ends) {
    Truth truth = new Truth(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
    ends.forEach(
        (partition, end) -> {
          for (long offset = 0; offset < end; offset++) {
            Id id = new Id(partition, offset);
            int times = Collections.frequency(effects, id);
            if (times == 0) {
              (offset < resumeAt.getOrDefault(partition, 0L) ? truth.lost : truth.due).add(id);
            } else if (times > 1) {
              truth.repeated.add(id);
            }
          }
        });
    return truth;
  }

  static Truth read(Design design, Notes notes, Properties client, String topic, String group)
      throws Exception {
    try (Admin admin = Admin.create(client)) {
      List<String> effects =
          design.shape == Shape.TRANSACTION
              ? committedValues(admin, client, notes.lines(Notes.OUTPUT_TOPIC).get(0))
              : notes.lines(Notes.EFFECTS);
      return of(
          effects.stream().map(Id::parse).toList(),
          design.shape == Shape.OWN_OFFSETS ? notes.ownOffsets() : committed(admin, group),
          ends(admin, topic));
    }
  }

  private static Map<Integer, Long> committed(Admin admin, String group) throws Exception {
    Map<Integer, Long> offsets = new HashMap<>();
    admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .forEach((partition, commit) -> offsets.put(partition.partition(), commit.offset()));
    return offsets;
  }

  private static Map<Integer, Long> ends(Admin admin, String topic) throws Exception {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    for (var info :
        admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions()) {
      wanted.put(new TopicPartition(topic, info.partition()), OffsetSpec.latest());
    }
    Map<Integer, Long> ends = new HashMap<>();
    admin
        .listOffsets(wanted)
        .all()
        .get()
        .forEach((partition, end) -> ends.put(partition.partition(), end.offset()));
    return ends;
  }

  /** Reads to the log's true end, and so waits for every open transaction to be settled. */
  private static List<String> committedValues(Admin admin, Properties client, String topic)
      throws Exception {
    Map<TopicPartition, Long> ends = new HashMap<>();
    ends(admin, topic).forEach((number, end) -> ends.put(new TopicPartition(topic, number), end));
    Properties properties = new Properties();
    properties.putAll(client);
    properties.put("isolation.level", "read_committed");
    properties.put("fetch.max.wait.ms", 50);
    List<String> values = new ArrayList<>();
    long deadline = System.nanoTime() + TRANSACTIONS_END_WITHIN.toNanos();
    try (KafkaConsumer<String, String> reader = new KafkaConsumer<>(properties)) {
      reader.assign(ends.keySet());
      reader.seekToBeginning(ends.keySet());
      while (ends.keySet().stream().anyMatch(each -> reader.position(each) < ends.get(each))) {
        if (System.nanoTime() - deadline > 0) {
          throw new IllegalStateException("A transaction is still open in " + topic + ".");
        }
        reader.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
