package io.offsetlab;

import java.io.Serializable;
import org.apache.kafka.clients.producer.Producer;

/**
 * Your send loop. It runs once, in a child JVM, with copies of the variables that it uses.
 *
 * <pre>{@code
 * ProducerLoop loop = (producer, feed) -> {
 *   for (var record : feed.records()) producer.send(record);
 * };
 * }</pre>
 */
@FunctionalInterface
public interface ProducerLoop extends Serializable {
  /** Given a real KafkaProducer, which the lab closes when this returns or throws. */
  void run(Producer<String, String> producer, Feed feed) throws Exception;
}
