package io.offsetlab.oracle;

import io.offsetlab.Work;
import io.offsetlab.oracle.Design.Commit;
import io.offsetlab.oracle.Design.Shape;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** One process of a case, and the moves that its designs share. */
record Member(Case subject, Consumer<String, String> consumer, Work work, Notes notes) {
  private static final Duration POLL = Duration.ofMillis(100);

  interface BatchStep {
    void run(ConsumerRecords<String, String> batch) throws Exception;
  }

  Design design() {
    return subject.design();
  }

  void join() {
    if (design().shape != Shape.ASSIGN) {
      consumer.subscribe(List.of(work.topic()));
      return;
    }
    consumer.assign(
        IntStream.range(0, subject.settings().partitions())
            .filter(
                partition -> partition % subject.settings().members() == work.memberNumber() - 1)
            .mapToObj(partition -> new TopicPartition(work.topic(), partition))
            .toList());
  }

  ConsumerRecords<String, String> poll() {
    return consumer.poll(POLL);
  }

  /** Polls until told to stop, and commits before or after each batch if the design does. */
  void eachBatch(BatchStep step) throws Exception {
    eachBatch(step, batch -> tryToCommit(consumer::commitSync));
  }

  void eachBatch(BatchStep step, BatchStep commit) throws Exception {
    while (work.running()) {
      ConsumerRecords<String, String> batch = poll();
      if (batch.isEmpty()) {
        continue;
      }
      if (design().commit == Commit.FIRST) {
        commit.run(batch);
      }
      step.run(batch);
      if (design().commit == Commit.AFTER) {
        commit.run(batch);
      }
    }
  }

  /** False if a rebalance got in the way, which can only make records come again. */
  static boolean tryToCommit(Runnable commit) {
    try {
      commit.run();
      return true;
    } catch (CommitFailedException | RebalanceInProgressException e) {
      return false;
    }
  }

  void process(ConsumerRecord<String, String> record) {
    work.process(record, notes.appending(Notes.EFFECTS, Id.of(record)));
  }

  boolean isOdd(ConsumerRecord<String, String> record) {
    return Integer.parseInt(record.key()) == subject.settings().odd();
  }

  static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }
}
