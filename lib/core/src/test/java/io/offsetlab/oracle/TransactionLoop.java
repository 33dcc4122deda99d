package io.offsetlab.oracle;

import io.offsetlab.Work;
import io.offsetlab.oracle.Design.Commit;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The designs whose effect is a record in the output topic, one transaction for each batch. */
final class TransactionLoop {
  /** A dead process's transaction hides all later output for this long, if nothing fences it. */
  private static final int UNFENCED_TIMEOUT_MILLIS = 10_000;

  private TransactionLoop() {}

  static void run(Member member) throws Exception {
    Work work = member.work();
    member.notes().appending(Notes.OUTPUT_TOPIC, work.outputTopic()).run();
    Properties properties = work.clientProperties();
    if (member.design() == Design.FRESH_TRANSACTIONAL_ID) {
      properties.put("transactional.id", work.group() + "-" + work.processNumber());
      properties.put("transaction.timeout.ms", UNFENCED_TIMEOUT_MILLIS);
    } else {
      properties.put("transactional.id", work.group() + "-" + work.memberNumber());
    }
    Producer<String, String> producer = new KafkaProducer<>(properties);
    try {
      producer.initTransactions();
      // Or else the first effect would wait for metadata.
      producer.partitionsFor(work.outputTopic());
      member.join();
      member.eachBatch(batch -> transact(member, producer, batch));
    } finally {
      // With no limit, closing in the middle of a transaction can block for half a minute.
      producer.close(Duration.ofSeconds(1));
    }
  }

  private static void transact(
      Member member, Producer<String, String> producer, ConsumerRecords<String, String> batch) {
    producer.beginTransaction();
    for (ConsumerRecord<String, String> record : batch) {
      ProducerRecord<String, String> output =
          new ProducerRecord<>(member.work().outputTopic(), record.key(), Id.of(record).toString());
      member.work().process(record, () -> producer.send(output));
    }
    if (member.design().commit == Commit.INSIDE && !addOffsets(member, producer, batch)) {
      producer.abortTransaction();
      for (TopicPartition partition : batch.partitions()) {
        member.consumer().seek(partition, batch.records(partition).get(0).offset());
      }
    } else {
      producer.commitTransaction();
    }
  }

  /** False if the group has moved on. Any other failure ends the process, which is safe too. */
  private static boolean addOffsets(
      Member member, Producer<String, String> producer, ConsumerRecords<String, String> batch) {
    try {
      producer.sendOffsetsToTransaction(batch.nextOffsets(), member.consumer().groupMetadata());
      return true;
    } catch (KafkaException e) {
      if (e instanceof CommitFailedException || e.getCause() instanceof CommitFailedException) {
        return false;
      }
      throw e;
    }
  }
}
