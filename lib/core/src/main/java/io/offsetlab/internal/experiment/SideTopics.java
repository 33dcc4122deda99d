package io.offsetlab.internal.experiment;

import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.cluster.LogReader;
import io.offsetlab.internal.cluster.Topic;
import io.offsetlab.internal.experiment.Origins.Place;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Follows records into the retry and dead-letter topics that the user named. */
final class SideTopics {
  private final Arena arena;
  private final Plan plan;
  private final Map<String, List<Long>> read = new HashMap<>();

  /** The original of each copy in a retry topic, by the copy's journalled partition and offset. */
  private final Map<Place, Place> retries = new HashMap<>();

  private final java.util.function.Consumer<Event> listener;

  SideTopics(Arena arena, java.util.function.Consumer<Event> listener) {
    this.arena = arena;
    this.plan = arena.plan();
    this.listener = listener;
  }

  /** Reads what is new. Each dead letter is passed on as a skip. */
  void refresh() {
    for (String name : plan.sideTopics()) {
      Topic topic = arena.cluster().topic(name);
      List<Long> ends = topic.stableEnds(topic.partitions());
      List<Long> from = read.computeIfAbsent(name, key -> new ArrayList<>());
      from.addAll(Collections.nCopies(ends.size() - from.size(), 0L));
      if (!from.equals(ends)) {
        try (LogReader reader = topic.reader()) {
          reader.read(from, ends, this::take);
        }
        Collections.copy(from, ends);
      }
    }
  }

  private void take(ConsumerRecord<byte[], byte[]> copy) {
    Optional<Place> origin = arena.origins().of(copy);
    int retryTopic = plan.retryTopics.indexOf(copy.topic());
    if (origin.isEmpty()) {
      listener.accept(
          Event.of(
              Kind.UNTRACED,
              Event.now(),
              0,
              "A record in "
                  + copy.topic()
                  + " matches no single record of the run by key or value. Give each record a key"
                  + " of its own."));
    } else if (retryTopic >= 0) {
      retries.put(
          new Place(
              (retryTopic + 1) * Orders.PARTITIONS_PER_TOPIC + copy.partition(), copy.offset()),
          origin.get());
    } else {
      listener.accept(
          new Event(
              Kind.SKIP,
              Event.now(),
              0,
              -1,
              origin.get().partition(),
              origin.get().offset(),
              -1,
              "dead-lettered to " + copy.topic()));
    }
  }

  /** An event about a copy in a retry topic, restated as one about the original. */
  Optional<Event> original(Event event) {
    Place copy = new Place(event.partition(), event.offset());
    if (!retries.containsKey(copy)) {
      refresh();
    }
    return Optional.ofNullable(retries.get(copy))
        .map(origin -> event.about(origin.partition(), origin.offset(), -1));
  }

  /** An event for each copy in a retry topic that none of these groups has committed past. */
  List<Event> waiting(Set<String> groups) {
    if (retries.isEmpty()) {
      return List.of();
    }
    Map<TopicPartition, Long> committed = new HashMap<>();
    groups.forEach(
        group ->
            arena
                .cluster()
                .group(group)
                .committed()
                .forEach((partition, offset) -> committed.merge(partition, offset, Math::max)));
    List<Event> waiting = new ArrayList<>();
    retries.forEach(
        (copy, origin) -> {
          String topic = plan.retryTopics.get(copy.partition() / Orders.PARTITIONS_PER_TOPIC - 1);
          if (copy.offset()
              >= committed.getOrDefault(
                  new TopicPartition(topic, copy.partition() % Orders.PARTITIONS_PER_TOPIC), 0L)) {
            waiting.add(
                new Event(
                    Kind.WAITING,
                    Event.now(),
                    0,
                    -1,
                    origin.partition(),
                    origin.offset(),
                    -1,
                    topic));
          }
        });
    return waiting;
  }
}
