package io.offsetlab;

import java.io.Serializable;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * Your poll loop. It runs in a child JVM, with copies of the variables that it uses.
 *
 * <pre>{@code
 * ConsumerLoop loop = (consumer, work) -> {
 *   consumer.subscribe(List.of(work.topic()));
 *   while (work.running()) {
 *     for (var record : consumer.poll(Duration.ofMillis(100))) work.process(record);
 *   }
 * };
 * }</pre>
 */
@FunctionalInterface
public interface ConsumerLoop extends Serializable {
  /** Given a real KafkaConsumer, which the lab closes when this returns or throws. */
  void run(Consumer<String, String> consumer, Work work) throws Exception;
}
