package io.offsetlab.internal.agent;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Is told what a program does. The lab's library implements it. Kafka's objects pass as plain
 * Objects.
 */
public interface Probe {
  /** The handlers to watch, as class#method. */
  List<String> handlers();

  /** Says why the program cannot be watched, and ends it. */
  void refuse(String reason);

  /**
   * Takes the settings of a Kafka configuration under construction, and returns those to use
   * instead.
   */
  Map<?, ?> configure(Object definition, Map<?, ?> settings);

  /** A client, whose network code is the class {@code selector}, is about to connect. */
  void connecting(String selector, InetSocketAddress address);

  void consumerCreated(Object consumer, Object configuration);

  /**
   * A producer's send() has returned a future, or a method that awaits the answers has returned.
   */
  void producerReturned(@Nullable Object result);

  /** A public method of KafkaConsumer begins. */
  void consumerCalled(Object consumer, String method, @Nullable Object[] arguments);

  /** A public method of KafkaConsumer ends, and returns what this does. */
  @Nullable Object consumerReturned(
      Object consumer,
      String method,
      @Nullable Object[] arguments,
      @Nullable Object result,
      @Nullable Throwable failure);

  /** The broker has acknowledged a commit of these offsets. */
  void committed(Map<?, ?> offsets);

  /** The program has read a ConsumerRecord's value. */
  void valueRead(Object record);

  /** An object of a type that the handler takes has been made. */
  void constructed(Object value);

  /** A JSON library has made {@code result} out of {@code source}. */
  void parsed(@Nullable Object source, @Nullable Object result);

  /** The handler begins. May throw, to inject a fault. */
  void handlerEntered(String handler, @Nullable Object[] arguments);

  /** The handler ends. May throw, to inject a fault. */
  void handlerLeft(@Nullable Object result, @Nullable Throwable failure);
}
