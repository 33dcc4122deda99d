package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** The loops and starting points that several tests share. */
final class Loops {
  static final Duration POLL = Duration.ofMillis(100);

  static final ConsumerLoop PLAIN =
      (consumer, work) -> {
        consumer.subscribe(List.of(work.topic()));
        while (work.running()) {
          consumer.poll(POLL).forEach(work::process);
        }
      };

  static final ConsumerLoop SAFE =
      eachBatch(
          (consumer, work, batch) -> {
            batch.forEach(work::process);
            consumer.commitSync();
          });

  static final ConsumerLoop HAND_OFF =
      (consumer, work) -> {
        ExecutorService worker = Executors.newSingleThreadExecutor();
        consumer.subscribe(List.of(work.topic()));
        while (work.running()) {
          consumer.poll(POLL).forEach(record -> worker.execute(() -> work.process(record)));
        }
      };

  interface BatchStep extends Serializable {
    void run(Consumer<String, String> consumer, Work work, ConsumerRecords<String, String> batch)
        throws Exception;
  }

  private Loops() {}

  /** Polls, and gives each batch that is not empty to {@code step}. */
  static ConsumerLoop eachBatch(BatchStep step) {
    return (consumer, work) -> {
      consumer.subscribe(List.of(work.topic()));
      while (work.running()) {
        ConsumerRecords<String, String> batch = consumer.poll(POLL);
        if (!batch.isEmpty()) {
          step.run(consumer, work, batch);
        }
      }
    };
  }

  /** 20 records in batches of 10, with auto-commit off and a commit after each batch. */
  static Experiment base(Lab lab) {
    return lab.experiment("test")
        .records(20)
        .consumerConfig("max.poll.records", 10)
        .consumerConfig("enable.auto.commit", false)
        .consumer(SAFE);
  }

  static Experiment base() {
    return base(Lab.shared());
  }

  static void assertFates(Run run, String lost, String duplicated, String stuck) {
    assertThat(
            List.of(
                run.lost().toString(),
                run.duplicated().toString(),
                run.stuck().toString(),
                run.uncertain().toString()))
        .as("lost, duplicated, stuck and uncertain in %s", run)
        .containsExactly(lost, duplicated, stuck, "none");
  }
}
