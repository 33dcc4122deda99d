package io.offsetlab.oracle;

import io.offsetlab.oracle.Design.Commit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The designs that work on other threads. Those that wait for the work die of what it throws; the
 * others never hear of it.
 */
final class HandOffLoops {
  private record Task(long offset, CompletableFuture<Void> result) {}

  private HandOffLoops() {}

  static void run(Member member) throws Exception {
    try (Workers workers = new Workers(member)) {
      if (member.design().commit == Commit.DONE) {
        committingWhatIsDone(member, workers);
      } else {
        byBatch(member, workers);
      }
    }
  }

  private static void byBatch(Member member, Workers workers) throws Exception {
    member.join();
    member.eachBatch(
        batch -> {
          List<CompletableFuture<Void>> results = new ArrayList<>();
          batch.forEach(record -> results.add(workers.submit(record)));
          if (member.design().commit == Commit.AFTER) {
            CompletableFuture.allOf(results.toArray(CompletableFuture[]::new)).join();
          }
        });
  }

  private static void committingWhatIsDone(Member member, Workers workers) {
    Map<TopicPartition, Queue<Task>> atWork = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> done = new HashMap<>();
    ConsumerRebalanceListener forget =
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            atWork.keySet().removeAll(partitions);
            done.keySet().removeAll(partitions);
          }
        };
    member.consumer().subscribe(List.of(member.work().topic()), forget);
    while (member.work().running()) {
      for (ConsumerRecord<String, String> record : member.poll()) {
        atWork
            .computeIfAbsent(Member.partitionOf(record), partition -> new ArrayDeque<>())
            .add(new Task(record.offset(), workers.submit(record)));
      }
      atWork.forEach(
          (partition, tasks) -> {
            while (!tasks.isEmpty() && tasks.element().result().isDone()) {
              Task task = tasks.remove();
              task.result().join();
              done.put(partition, new OffsetAndMetadata(task.offset() + 1));
            }
          });
      if (!done.isEmpty()
          && Member.tryToCommit(() -> member.consumer().commitSync(Map.copyOf(done)))) {
        done.clear();
      }
    }
  }
}
