package io.offsetlab.internal.witness;

import io.offsetlab.internal.history.Reading;
import java.util.List;
import java.util.Set;

/**
 * What the supervisor tells the witnesses.
 *
 * @param calm nothing is moving, so a look at Kafka is worth its cost
 * @param polling every process has polled, and so has had the time to set its sink up
 * @param groups every group that a process has used
 */
public record RunStatus(
    boolean calm, boolean polling, Set<String> groups, Set<Reading> subscribed) {
  List<String> readersOf(String topic) {
    return subscribed.stream()
        .filter(reading -> reading.topic().equals(topic))
        .map(Reading::group)
        .toList();
  }
}
