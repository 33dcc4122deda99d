package io.offsetlab.internal.history;

import java.util.List;
import java.util.Map;

/**
 * What was asked for, as far as a verdict or report needs it. It holds no credentials.
 *
 * @param faults each fault in words
 * @param countedAsProcessed completes "A record counted as processed when ..."; empty if the run
 *     had no consumer
 * @param shortcuts where the lab departed from real life, a sentence each
 * @param settings the client and topic settings that differ from Kafka's defaults
 */
public record Setup(
    String name,
    String topic,
    String group,
    String resetPolicy,
    boolean autoCommit,
    List<String> faults,
    String countedAsProcessed,
    List<String> shortcuts,
    Map<String, String> settings) {

  public boolean hasConsumer() {
    return !countedAsProcessed.isEmpty();
  }
}
