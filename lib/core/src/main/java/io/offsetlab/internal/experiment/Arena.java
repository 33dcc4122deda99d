package io.offsetlab.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.LabException;
import io.offsetlab.Stage;
import io.offsetlab.Step;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.Group;
import io.offsetlab.internal.cluster.LogReader;
import io.offsetlab.internal.cluster.Topic;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.plan.SuppliedRecords;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** One run's part of the cluster: its topics and group, and the changes that steps make to them. */
public final class Arena implements AutoCloseable {
  private static final Duration EXPIRY_LIMIT = Duration.ofMinutes(3);
  private static final Set<String> SEEDING_KEYS =
      Set.of("compression.type", "batch.size", "linger.ms");

  /** Room for a batch's framing around its largest record. */
  private static final int FRAMING_BYTES = 4096;

  private static final int DEFAULT_MESSAGE_BYTES = 1_000_000;

  private final Site site;
  private final Plan plan;
  private final Chronicle chronicle;
  private final Function<Arena, Stage> stages;
  private final Topic topic;
  private final Topic output;
  private final Group group;
  private final Origins origins = new Origins();
  private final RecordSet.Builder expected = new RecordSet.Builder();
  private final List<Long> scanned = new ArrayList<>();
  private int partitions;
  private int written;

  Arena(Site site, Plan plan, Chronicle chronicle, Function<Arena, Stage> stages) {
    String fresh = site.freshName();
    this.site = site;
    this.plan = plan;
    this.chronicle = chronicle;
    this.stages = stages;
    this.topic = site.cluster().topic(plan.topic == null ? fresh : plan.topic);
    this.output = site.cluster().topic(fresh + "-out");
    this.group = site.cluster().group(plan.group == null ? fresh : plan.group);
    this.partitions = plan.partitions;
  }

  void create() {
    List<String> companions = new ArrayList<>(plan.sideTopics());
    if (plan.consumer != null) {
      companions.add(output.name());
    }
    site.running(group.name(), true);
    site.remember(
        Stream.concat(Stream.of(topic.name()), companions.stream()).toList(), group.name());
    if (plan.group != null) {
      group.delete();
    }
    Stream.concat(Stream.ofNullable(plan.topic), plan.sideTopics().stream())
        .map(cluster()::topic)
        .forEach(Topic::delete);
    Map<String, String> config = new HashMap<>();
    if (largestBatch() > DEFAULT_MESSAGE_BYTES) {
      config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(largestBatch()));
    }
    plan.topicConfig.forEach((key, value) -> config.put(key, value.toString()));
    topic.create(
        partitions,
        plan.replicas == 0 ? site.defaultReplicas() : plan.replicas,
        config,
        companions);
  }

  private int largestBatch() {
    return Math.max(
        DEFAULT_MESSAGE_BYTES,
        plan.supplied.stream().mapToInt(SuppliedRecords::size).max().orElse(0) + FRAMING_BYTES);
  }

  /** Writes the plan's records. */
  void seed() {
    if (plan.supplied.isEmpty()) {
      writeNumbered(plan.records);
    } else {
      write(
          plan.records,
          number -> {
            ProducerRecord<byte[], byte[]> own = plan.supplied.get(number);
            return new ProducerRecord<>(
                topic.name(),
                PlanCheck.partitionOf(plan, number),
                own.timestamp(),
                own.key(),
                own.value(),
                own.headers());
          });
    }
    if (!needsOrigins()) {
      // Nothing else has been written, so there is no need to read the records back.
      scanned.addAll(topic.ends(partitions));
      IntStream.range(0, partitions).forEach(p -> expected.add(p, 0, scanned.get(p)));
    }
    scan();
  }

  private void writeNumbered(int count) {
    write(
        count,
        number -> {
          byte[] text = Integer.toString(number).getBytes(UTF_8);
          return new ProducerRecord<>(topic.name(), number % partitions, text, text);
        });
  }

  private void write(int count, IntFunction<ProducerRecord<byte[], byte[]>> record) {
    Map<String, Object> config = new HashMap<>(plan.producerConfig);
    config.keySet().retainAll(SEEDING_KEYS);
    config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, largestBatch());
    topic.write(IntStream.range(written, written + count).mapToObj(record).iterator(), config);
    written += count;
  }

  void producerHasWritten() {
    written = plan.records;
  }

  private boolean needsOrigins() {
    return plan.sink != null || !plan.sideTopics().isEmpty();
  }

  /** Adds to the expected records whatever has been written since the last look. */
  void scan() {
    partitions = plan.hasSteps() ? Math.max(partitions, topic.partitions()) : partitions;
    List<Long> ends = topic.stableEnds(partitions);
    scanned.addAll(Collections.nCopies(partitions - scanned.size(), 0L));
    if (!ends.equals(scanned)) {
      try (LogReader reader = topic.reader()) {
        reader.read(
            scanned,
            ends,
            record -> {
              expected.add(record.partition(), record.offset());
              if (needsOrigins()) {
                origins.add(record);
              }
            });
      }
      Collections.copy(scanned, ends);
    }
  }

  /** Stops expecting the records that compaction has removed. */
  void forgetCompacted() {
    if (String.valueOf(plan.topicConfig.get(TopicConfig.CLEANUP_POLICY_CONFIG))
        .contains("compact")) {
      List<Long> starts = topic.starts(partitions);
      IntStream.range(0, partitions)
          .forEach(p -> expected.remove(p, starts.get(p), Integer.MAX_VALUE));
      scanned.clear();
      scan();
    }
  }

  /** Runs a step of the user's, and takes in what it wrote. */
  void perform(@Nullable Step step, String when) {
    if (step == null) {
      return;
    }
    try {
      step.run(stages.apply(this));
    } catch (LabException e) {
      throw e;
    } catch (InterruptedException | InterruptException e) {
      throw Await.stopped();
    } catch (Exception e) {
      throw new LabException("The step " + when + " threw " + e, e);
    }
  }

  /** The broker's view of each partition, now. */
  List<PartitionOffsets> offsets() {
    Map<TopicPartition, Long> committed = plan.consumes() ? group.committed() : Map.of();
    List<Long> starts = topic.starts(partitions);
    List<Long> ends = topic.ends(partitions);
    return IntStream.range(0, partitions)
        .mapToObj(
            p ->
                new PartitionOffsets(
                    p,
                    starts.get(p),
                    ends.get(p),
                    committed.getOrDefault(new TopicPartition(topic.name(), p), -1L)))
        .toList();
  }

  public void addRecords(int count) {
    writeNumbered(
        Limits.between("The number of records to add", count, 1, Limits.RECORDS - written));
    record(Words.count(count, "more record") + " written");
    scan();
  }

  public void addPartitions(int count) {
    topic.growTo(
        partitions
            + Limits.between(
                "The number of partitions to add", count, 1, Limits.PARTITIONS - partitions));
    partitions += count;
    record(Words.count(count, "partition") + " added");
  }

  public void deleteGroup() {
    group.delete();
    record("group deleted");
  }

  public void deleteRecordsBefore(int partition, long offset) {
    scan();
    topic.deleteRecordsBefore(checked(partition), Limits.atLeast("offset", offset, 0));
    chronicle.add(new Event(Kind.DELETE, Event.now(), 0, -1, partition, offset, -1, ""));
  }

  public void commit(int partition, long offset) {
    chronicle.add(
        new Event(
            Kind.COMMIT_CALL,
            Event.now(),
            0,
            -1,
            checked(partition),
            Limits.atLeast("offset", offset, 0),
            -1,
            "Admin"));
    group.commit(Map.of(new TopicPartition(topic.name(), partition), offset));
  }

  /**
   * Gives the group a commit of 0 wherever it has none, for a program that would reset to latest.
   */
  void commitStart() {
    Map<TopicPartition, Long> zeros = new HashMap<>();
    for (String name : Stream.concat(Stream.of(topic.name()), plan.retryTopics.stream()).toList()) {
      IntStream.range(0, partitions).forEach(p -> zeros.put(new TopicPartition(name, p), 0L));
    }
    IntStream.range(0, partitions)
        .forEach(
            p -> chronicle.add(new Event(Kind.COMMIT_CALL, Event.now(), 0, -1, p, 0, -1, "Admin")));
    group.commit(zeros);
  }

  public void awaitOffsetExpiry() {
    Await.until(
        "the group's offsets to expire (that needs the broker settings offsets.retention.minutes=1"
            + " and a short offsets.retention.check.interval.ms)",
        EXPIRY_LIMIT,
        () -> {
          Await.pause(Duration.ofMillis(200));
          return group.committed().isEmpty();
        });
    record("offsets expired");
  }

  private int checked(int partition) {
    return Limits.between("partition", partition, 0, partitions - 1);
  }

  /** Puts a change to the cluster into the history. */
  void record(String change) {
    chronicle.add(Kind.STEP, 0, change);
  }

  public Replication replication() {
    return new Replication(this);
  }

  public Cluster cluster() {
    return site.cluster();
  }

  public Topic topic() {
    return topic;
  }

  public Group group() {
    return group;
  }

  Site site() {
    return site;
  }

  Plan plan() {
    return plan;
  }

  Chronicle chronicle() {
    return chronicle;
  }

  Topic output() {
    return output;
  }

  Origins origins() {
    return origins;
  }

  int partitions() {
    return partitions;
  }

  RecordSet expected() {
    return expected.build();
  }

  @Override
  public void close() {
    site.running(group.name(), false);
  }
}
