package io.offsetlab.oracle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The designs that work on the thread that polls. */
final class SyncLoops {
  private SyncLoops() {}

  static void plain(Member member) throws Exception {
    member.join();
    member.eachBatch(
        batch -> {
          for (ConsumerRecord<String, String> record : batch) {
            if (member.design() != Design.DROPS_ONE || !member.isOdd(record)) {
              member.process(record);
            }
          }
        });
  }

  /** Gives up a batch at its first exception, and goes back for what is left of it. */
  static void seekingBack(Member member) throws Exception {
    member.join();
    member.eachBatch(
        batch -> {
          Set<TopicPartition> rewound = new HashSet<>();
          for (ConsumerRecord<String, String> record : batch) {
            boolean goBack =
                rewound.isEmpty() ? fails(member, record) : member.design() == Design.SEEKS_BACK;
            if (goBack && rewound.add(Member.partitionOf(record))) {
              member.consumer().seek(Member.partitionOf(record), record.offset());
            }
          }
        });
  }

  private static boolean fails(Member member, ConsumerRecord<String, String> record) {
    try {
      member.process(record);
      return false;
    } catch (RuntimeException e) {
      return true;
    }
  }

  /** Keeps its offsets in a file, and commits nothing to Kafka. */
  static void withOwnOffsets(Member member) throws Exception {
    ConsumerRebalanceListener resume =
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            Map<Integer, Long> stored = member.notes().ownOffsets();
            for (TopicPartition partition : partitions) {
              member.consumer().seek(partition, stored.getOrDefault(partition.partition(), 0L));
            }
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        };
    member.consumer().subscribe(List.of(member.work().topic()), resume);
    member.eachBatch(
        batch -> batch.forEach(member::process),
        batch -> {
          for (TopicPartition partition : batch.partitions()) {
            List<ConsumerRecord<String, String>> records = batch.records(partition);
            Id next = new Id(partition.partition(), records.get(records.size() - 1).offset() + 1);
            member.notes().appending(Notes.OFFSETS, next).run();
          }
        });
  }

  /** Processes only full buffers, so that the last few records wait for more that never come. */
  static void buffering(Member member) throws Exception {
    List<ConsumerRecord<String, String>> buffer = new ArrayList<>();
    member.join();
    member.eachBatch(
        batch -> {
          for (ConsumerRecord<String, String> record : batch) {
            buffer.add(record);
            if (buffer.size() == Case.BUFFER) {
              buffer.forEach(member::process);
              buffer.clear();
            }
          }
        });
    if (member.design() == Design.BUFFER_FLUSHED_AT_STOP) {
      buffer.forEach(member::process);
    }
  }
}
