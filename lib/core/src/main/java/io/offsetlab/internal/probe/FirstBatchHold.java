package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.internals.SubscriptionState;
import org.apache.kafka.clients.consumer.internals.SubscriptionState.FetchPosition;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a consumer's first batch until the poll in which its auto-commit timer fires. Kafka starts
 * that timer at the join, and the time from there to the first batch depends on the machine.
 *
 * <p>The timer is only read. The batch is already fetched, so handing it over takes no time however
 * busy the machine is. Until then the positions are those before the batch, and so is the commit.
 */
final class FirstBatchHold {
  private static final List<String> CLASSIC_TIMER = List.of("coordinator", "nextAutoCommitTimer");
  private static final List<String> NEW_PROTOCOL_TIMER =
      List.of(
          "applicationEventHandler",
          "networkThread",
          "requestManagers",
          "commitRequestManager",
          "autoCommitState",
          "timer");

  private final Object client;
  private final SubscriptionState subscriptions;
  private final Map<TopicPartition, FetchPosition> afterBatch = new HashMap<>();
  private ConsumerRecords<String, String> batch = ConsumerRecords.empty();
  private boolean released;

  FirstBatchHold(Object consumer) {
    this.client = Reflect.field(consumer, "delegate").orElse(consumer);
    this.subscriptions = (SubscriptionState) Reflect.required(client, "subscriptions");
  }

  /** Stands in for a call of {@code poll}, which is the client's own. */
  ConsumerRecords<String, String> poll(
      Duration timeout, Function<Duration, ConsumerRecords<String, String>> poll) {
    if (released) {
      return poll.apply(timeout);
    } else if (batch.isEmpty()) {
      return keep(poll.apply(timeout));
    }
    long due = timerDue();
    // The poll has to return as soon as the timer has fired.
    Duration left = Duration.ofMillis(Math.max(1, due - System.currentTimeMillis()));
    List<TopicPartition> paused = pauseAll();
    try {
      keep(poll.apply(left.compareTo(timeout) < 0 ? left : timeout));
    } finally {
      paused.stream().filter(subscriptions::isAssigned).forEach(subscriptions::resume);
    }
    return timerDue() == due ? ConsumerRecords.empty() : release();
  }

  /** An earlier batch can be forgotten, as the positions are still before it. */
  private ConsumerRecords<String, String> keep(ConsumerRecords<String, String> records) {
    if (!records.isEmpty()) {
      batch = records;
      for (TopicPartition partition : batch.partitions()) {
        afterBatch.put(partition, requireNonNull(subscriptions.position(partition)));
        subscriptions.seek(partition, firstOffset(partition));
      }
    }
    return ConsumerRecords.empty();
  }

  private List<TopicPartition> pauseAll() {
    // Under the state's own lock, so that the assignment holds still.
    synchronized (subscriptions) {
      List<TopicPartition> running =
          subscriptions.assignedPartitions().stream()
              .filter(partition -> !subscriptions.isPaused(partition))
              .toList();
      running.forEach(subscriptions::pause);
      return running;
    }
  }

  /**
   * After a seek, a pause or a rebalance the batch may not be due, and the next one is awaited.
   * There is no lambda here, as a busy machine takes tenths of a second to link one.
   */
  private ConsumerRecords<String, String> release() {
    ConsumerRecords<String, String> kept = batch;
    synchronized (subscriptions) {
      for (TopicPartition partition : kept.partitions()) {
        if (!isNext(partition)) {
          batch = ConsumerRecords.empty();
          return batch;
        }
      }
      for (TopicPartition partition : kept.partitions()) {
        subscriptions.seekValidated(partition, afterBatch.get(partition));
      }
    }
    released = true;
    return kept;
  }

  private boolean isNext(TopicPartition partition) {
    return subscriptions.hasValidPosition(partition)
        && !subscriptions.isPaused(partition)
        && subscriptions.position(partition).offset == firstOffset(partition);
  }

  private long firstOffset(TopicPartition partition) {
    return batch.records(partition).get(0).offset();
  }

  /** In the milliseconds of the wall clock. It changes whenever the timer starts again. */
  private long timerDue() {
    Object found = client;
    for (String field :
        Reflect.field(client, "coordinator").isPresent() ? CLASSIC_TIMER : NEW_PROTOCOL_TIMER) {
      Object value = Reflect.required(found, field);
      found = value instanceof Optional<?> optional ? optional.orElseThrow() : value;
    }
    return (Long) Reflect.required(found, "deadlineMs");
  }
}
