package io.offsetlab.internal.child;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Journals one consumer's polls, fetches, positions, seeks and commit calls.
 *
 * <p>Assignment and positions are read from the client's SubscriptionState. The public ways would
 * change the experiment: position() may fetch or use up a wakeup, and a rebalance listener alters
 * how the new protocol revokes.
 */
final class ConsumerWatch {
  private static final long THINNING_NANOS = Duration.ofMillis(20).toNanos();

  /** A poll that has waited this long has nothing to return, so its positions can be trusted. */
  private static final long LONG_POLL_NANOS = Duration.ofMillis(250).toNanos();

  private final Recorder recorder;
  private final int client;
  private final Object consumer;
  private final Object subscriptions;

  /** The position in each assigned partition; -1 until it is known. */
  private final Map<Integer, Long> positions = new HashMap<>();

  private boolean subscribed;
  private String member = "";
  private boolean closed;
  private boolean polled;
  private long pollStart;
  private boolean pollJournalled;
  private long lastIdle;
  private long lastPollJournalled;

  ConsumerWatch(Recorder recorder, int client, Object consumer) {
    this.recorder = recorder;
    this.client = client;
    this.consumer = consumer;
    Object implementation = Reflect.field(consumer, "delegate").orElse(consumer);
    this.subscriptions =
        Reflect.field(implementation, "subscriptions")
            .orElseThrow(() -> Reflect.unsupported(implementation.getClass(), "subscriptions"));
  }

  synchronized void pollStarted() {
    pollStart = Event.now();
    polled = true;
    readSubscription();
    pollJournalled = false;
    if (pollStart - lastPollJournalled > THINNING_NANOS) {
      journalPoll();
    }
  }

  private void journalPoll() {
    if (!pollJournalled) {
      recorder.mark(Kind.POLL, pollStart, client, -1, -1, -1, "");
      lastPollJournalled = pollStart;
      pollJournalled = true;
    }
  }

  /** Called with the ConsumerRecords that poll() returns, or null if it threw. */
  synchronized void pollEnded(@Nullable Object records) {
    boolean empty = records == null || (Boolean) Reflect.call(records, "isEmpty");
    if (records != null && !empty) {
      journalPoll();
      readAssignment();
      readMember();
      for (Object partition : (Set<?>) Reflect.call(records, "partitions")) {
        journalFetch(number(partition), (List<?>) Reflect.call(records, "records", partition));
      }
      lastPollJournalled = 0;
    } else if (!closed && Event.now() - lastIdle > THINNING_NANOS) {
      readMember();
      idle();
    }
    pollStart = 0;
  }

  private void journalFetch(int partition, List<?> records) {
    if (partition < 0) {
      return;
    }
    long first = offset(records.get(0));
    long end = offset(records.get(records.size() - 1)) + 1;
    if (end - first != records.size()) {
      // Transaction markers or compaction left gaps: one event for each unbroken stretch.
      long next = first;
      for (Object record : records) {
        long offset = offset(record);
        if (offset != next) {
          mark(Kind.FETCH, partition, first, next, "");
          first = offset;
        }
        next = offset + 1;
      }
    }
    mark(Kind.FETCH, partition, first, end, "");
    positions.put(partition, end);
  }

  /** Called from another thread, to see what happens during a long poll. */
  synchronized void sample() {
    if (closed) {
      return;
    }
    readSubscription();
    readAssignment();
    long now = Event.now();
    if (pollStart != 0 && now - pollStart > LONG_POLL_NANOS && now - lastIdle > THINNING_NANOS) {
      idle();
    }
  }

  synchronized boolean hasPolled() {
    return polled;
  }

  /** When the poll in progress began; 0 outside a poll. */
  synchronized long pollStart() {
    return pollStart;
  }

  /** Called with the offsets given to a commit method, or null if it takes none. */
  synchronized void commitCalled(String method, @Nullable Map<?, ?> offsets) {
    (offsets == null ? consumed() : offsets)
        .forEach(
            (partition, offset) -> {
              if (number(partition) >= 0 && offset != null) {
                mark(Kind.COMMIT_CALL, number(partition), offset(offset), -1, method);
              }
            });
  }

  void commitFailed(Throwable failure) {
    mark(Kind.COMMIT_FAILED, -1, -1, -1, failure.getClass().getSimpleName());
  }

  synchronized void sought(Object partition, long offset, String method) {
    if (number(partition) >= 0) {
      readAssignment();
      mark(Kind.SEEK, number(partition), offset, -1, method);
      positions.put(number(partition), offset);
    }
  }

  /** A seek to the beginning or end; no partitions means all that are assigned. */
  void soughtAnEnd(Collection<?> partitions, String method) {
    for (Object partition : partitions.isEmpty() ? assigned() : partitions) {
      sought(partition, -1, method);
    }
  }

  synchronized void closing() {
    if (!closed) {
      readSubscription();
      closed = true;
      mark(Kind.CLOSE, -1, -1, -1, "");
    }
  }

  private void idle() {
    readAssignment();
    Map<Integer, Long> current = new HashMap<>();
    consumed().forEach((partition, offset) -> current.put(number(partition), offset(offset)));
    for (Map.Entry<Integer, Long> known : positions.entrySet()) {
      long position = current.getOrDefault(known.getKey(), -1L);
      if (position != known.getValue()) {
        known.setValue(position);
        mark(Kind.POSITION, known.getKey(), position, -1, "");
      }
    }
    lastIdle = Event.now();
    mark(Kind.IDLE, -1, -1, -1, "");
  }

  private void readSubscription() {
    if (subscribed) {
      return;
    }
    Set<Object> topics = new TreeSet<>((Set<?>) Reflect.call(subscriptions, "subscription"));
    assigned().forEach(partition -> topics.add(Reflect.call(partition, "topic")));
    if (!topics.isEmpty()) {
      subscribed = true;
      boolean byGroup = (Boolean) Reflect.call(subscriptions, "hasAutoAssignedPartitions");
      String names = topics.stream().map(Object::toString).collect(joining(","));
      mark(Kind.SUBSCRIBE, -1, byGroup ? 1 : 0, -1, names);
    }
  }

  private void readAssignment() {
    Set<Integer> now = new HashSet<>();
    for (Object partition : assigned()) {
      int number = number(partition);
      if (number >= 0 && now.add(number) && positions.putIfAbsent(number, -1L) == null) {
        mark(Kind.ASSIGN, number, -1, -1, "");
      }
    }
    if (now.size() < positions.size()) {
      for (int partition : List.copyOf(positions.keySet())) {
        if (!now.contains(partition)) {
          positions.remove(partition);
          mark(Kind.REVOKE, partition, -1, -1, "");
        }
      }
    }
  }

  private void readMember() {
    String id;
    try {
      id = (String) Reflect.call(Reflect.call(consumer, "groupMetadata"), "memberId");
    } catch (RuntimeException closedOrWithoutGroup) {
      return;
    }
    if (!id.equals(member)) {
      member = id;
      mark(Kind.MEMBER, -1, -1, -1, id);
    }
  }

  private Set<?> assigned() {
    return (Set<?>) Reflect.call(subscriptions, "assignedPartitions");
  }

  private Map<?, ?> consumed() {
    return (Map<?, ?>) Reflect.call(subscriptions, "allConsumed");
  }

  private int number(Object topicPartition) {
    return recorder
        .orders()
        .journalled(
            (String) Reflect.call(topicPartition, "topic"),
            (Integer) Reflect.call(topicPartition, "partition"));
  }

  private static long offset(Object recordOrCommit) {
    return (Long) Reflect.call(recordOrCommit, "offset");
  }

  private void mark(Kind kind, int partition, long offset, long end, String text) {
    recorder.mark(kind, Event.now(), client, partition, offset, end, text);
  }
}
