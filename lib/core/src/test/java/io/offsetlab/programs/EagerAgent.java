package io.offsetlab.programs;

/** A Java agent that loads Kafka's classes before any later agent has started, as a tracer may. */
public final class EagerAgent {
  private EagerAgent() {}

  public static void premain(String options) throws ClassNotFoundException {
    Class.forName("org.apache.kafka.clients.consumer.ConsumerConfig");
    Class.forName("org.apache.kafka.clients.consumer.KafkaConsumer");
  }
}
