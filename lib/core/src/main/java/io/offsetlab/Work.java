package io.offsetlab;

import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A consumer loop's link to its experiment: what to read, when to stop, and what became of each
 * record.
 */
public interface Work {
  /** What processing a record does, such as writing a row. It may throw anything. */
  @FunctionalInterface
  interface Effect {
    /** Writes the record's result. If it throws, the record does not count as processed. */
    void run() throws Exception;
  }

  /** The topic to subscribe to. */
  String topic();

  /** A second, empty topic of this run, for results or dead letters. */
  String outputTopic();

  /** The group that the consumer belongs to. */
  String group();

  /** 1 in the run's first process, 2 in the next one started, and so on. */
  int processNumber();

  /**
   * 1 for the first member of the group, 2 for the second. A replacement keeps the number of the
   * one that died.
   */
  int memberNumber();

  /**
   * Addresses, String serializers and the experiment's producer settings, for a producer of the
   * loop's own.
   */
  Properties clientProperties();

  /** True until SIGTERM arrives or the run ends. */
  boolean running();

  /**
   * Spends the experiment's work time, then counts the record as processed. Any thread may call it.
   */
  void process(ConsumerRecord<?, ?> record);

  /**
   * Spends the work time, runs your effect, and counts the record as processed if the effect
   * returns. Whatever the effect throws passes through unchanged.
   */
  void process(ConsumerRecord<?, ?> record, Effect effect);

  /**
   * Accounts for a record that is set aside on purpose: filtered, or sent to a dead-letter topic.
   */
  void skip(ConsumerRecord<?, ?> record, String reason);

  /**
   * Marks a place where a crash would matter, such as between two writes. {@link Fault#atPoint}
   * fires there, and {@link Experiment#explore()} tries it.
   */
  default void point(String name) {}
}
