package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.support.Jvm;
import io.offsetlab.programs.Depot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Experiments with a few records and a short quiet time, and what their tests share. */
final class SmallRuns {
  static final Duration QUIET = Duration.ofMillis(500);

  private SmallRuns() {}

  /** The safe loop of {@link Loops#base()}. */
  static Experiment loop(int records) {
    return Loops.base().records(records).quietTime(QUIET);
  }

  static Experiment running(Program program, int records) {
    return Lab.shared().experiment("program").records(records).quietTime(QUIET).program(program);
  }

  /** {@link Depot} in one of its modes, with the handler {@code store}. */
  static Program depot(String mode, Path effects) {
    return program(Depot.class).args(mode).env("EFFECTS", effects.toString());
  }

  /** A main class with the handler {@code store}, and the jars that these classes come from. */
  static Program program(Class<?> main, Class<?>... libraries) {
    List<Path> classpath =
        Stream.concat(
                Stream.of(main, KafkaConsumer.class, org.slf4j.Logger.class), Stream.of(libraries))
            .map(type -> Jvm.origin(type).orElseThrow())
            .toList();
    return Program.main(main.getName(), Jvm.classpath(classpath))
        .handler(main.getName() + "#store");
  }

  /** A name for a topic, group or transaction that no other test has used. */
  static String unique(String prefix) {
    return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  static void createTopic(Stage stage, String name)
      throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(stage.lab().clientProperties())) {
      admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
    }
  }

  /** A loop that sends each batch to the output topic, with its offsets, in one transaction. */
  static void forwardInTransactions(
      Consumer<String, String> consumer, Work work, Properties settings) {
    try (var producer = new KafkaProducer<String, String>(settings)) {
      producer.initTransactions();
      consumer.subscribe(List.of(work.topic()));
      while (work.running()) {
        var batch = consumer.poll(Loops.POLL);
        if (!batch.isEmpty()) {
          producer.beginTransaction();
          for (var record : batch) {
            var copy = new ProducerRecord<>(work.outputTopic(), record.key(), record.value());
            work.process(record, () -> producer.send(copy).get());
          }
          producer.sendOffsetsToTransaction(batch.nextOffsets(), consumer.groupMetadata());
          producer.commitTransaction();
        }
      }
    }
  }

  static void assertVerdict(Run run, Verdict... allowed) {
    assertThat(run.verdict()).as("%s", run).isIn((Object[]) allowed);
  }

  static void assertFails(Run run, Runnable assertion) {
    assertThatThrownBy(assertion::run, "%s", run).isInstanceOf(AssertionError.class);
  }
}
