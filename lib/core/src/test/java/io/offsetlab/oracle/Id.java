package io.offsetlab.oracle;

import java.util.Comparator;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A place in the input topic, written as "partition:offset". */
record Id(int partition, long offset) implements Comparable<Id> {
  static Id of(ConsumerRecord<?, ?> record) {
    return new Id(record.partition(), record.offset());
  }

  static Id parse(String text) {
    String[] parts = text.split(":");
    return new Id(Integer.parseInt(parts[0]), Long.parseLong(parts[1]));
  }

  @Override
  public int compareTo(Id other) {
    return Comparator.comparingInt(Id::partition)
        .thenComparingLong(Id::offset)
        .compare(this, other);
  }

  @Override
  public String toString() {
    return partition + ":" + offset;
  }
}
