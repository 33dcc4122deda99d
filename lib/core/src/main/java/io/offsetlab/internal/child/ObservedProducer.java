package io.offsetlab.internal.child;

import io.offsetlab.Feed;
import io.offsetlab.internal.journal.Kind;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** A real KafkaProducer that journals what becomes of each numbered record, and feeds the loop. */
final class ObservedProducer extends KafkaProducer<String, String> implements Feed {
  private final Recorder recorder;
  private final Orders.Produce task;
  private final AtomicLong sends = new AtomicLong();

  ObservedProducer(Map<String, Object> config, Recorder recorder, Orders.Produce task) {
    super(config);
    this.recorder = recorder;
    this.task = task;
  }

  @Override
  public String topic() {
    return recorder.orders().topic();
  }

  @Override
  public List<ProducerRecord<String, String>> records() {
    return new AbstractList<>() {
      @Override
      public ProducerRecord<String, String> get(int number) {
        String text = Integer.toString(Objects.checkIndex(number, size()));
        return new ProducerRecord<>(topic(), number % task.partitions(), text, text);
      }

      @Override
      public int size() {
        return task.records();
      }
    };
  }

  @Override
  public Future<RecordMetadata> send(
      ProducerRecord<String, String> record, @Nullable Callback callback) {
    int number = numberOf(record);
    if (number < 0) {
      recorder.mark(
          Kind.UNTRACED,
          "The loop sent a record that is not one of feed.records(), so the lab cannot follow it."
              + " Keep each record's topic, partition and key.");
      return super.send(record, callback);
    }
    record(Kind.SENT, number, "");
    Future<RecordMetadata> outcome;
    try {
      outcome =
          super.send(
              record,
              (metadata, failure) -> {
                if (failure == null) {
                  record(Kind.ACKED, number, "");
                } else {
                  record(Kind.SEND_FAILED, number, failure.getClass().getSimpleName());
                }
                if (callback != null) {
                  callback.onCompletion(metadata, failure);
                }
              });
    } catch (RuntimeException e) {
      record(Kind.SEND_FAILED, number, e.getClass().getSimpleName());
      throw e;
    }
    long sent = sends.incrementAndGet();
    if (recorder.hasStepAfter(sent)) {
      flush();
    }
    recorder.sent(sent);
    return outcome;
  }

  private int numberOf(ProducerRecord<String, String> record) {
    try {
      int number = Integer.parseInt(record.key());
      boolean inItsPartition =
          record.partition() == null
              ? task.partitions() == 1
              : record.partition() == number % task.partitions();
      return record.topic().equals(topic()) && inItsPartition && number < task.records()
          ? number
          : -1;
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  private void record(Kind kind, int number, String text) {
    recorder.record(kind, number % task.partitions(), number / task.partitions(), text);
  }
}
