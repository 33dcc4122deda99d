package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Client;
import io.offsetlab.internal.history.Event.Close;
import io.offsetlab.internal.history.Event.CommitCall;
import io.offsetlab.internal.history.Event.CommitFailed;
import io.offsetlab.internal.history.Event.CommitSite;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Idle;
import io.offsetlab.internal.history.Event.Member;
import io.offsetlab.internal.history.Event.Poll;
import io.offsetlab.internal.history.Event.Position;
import io.offsetlab.internal.history.Event.Revoke;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.Event.Subscribe;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Journals one consumer's polls, fetches, positions, seeks and commit calls.
 *
 * <p>Assignment and positions are read from the client's SubscriptionState. The public ways would
 * change the experiment: position() may fetch or use up a wakeup, and a rebalance listener alters
 * how the new protocol revokes.
 */
sealed class ConsumerWatch permits ShareWatch {
  private static final long THINNING_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONG_POLL_NANOS = Duration.ofMillis(250).toNanos();

  /** A poll that is in one of these is slow because of the user's code, and is not idle. */
  private static final Pattern CALLING_USER =
      Pattern.compile("Interceptors|Deserializer|parseRecord|invokePartitions");

  private static final Pattern IN_REVOCATION =
      Pattern.compile("\\.consumer\\.internals\\..*\\.invokePartitions(Revoked|Lost)$");

  final Recorder recorder;
  private final PendingWork work;
  private final int process;
  private final int client;
  private final String group;
  final Object consumer;
  private final Object subscriptions;
  private final boolean awaitsRevoke;

  /** The position in each assigned partition; -1 until it is known. */
  private final Map<GroupPartition, Long> positions = new HashMap<>();

  /** The positions that have been read between two polls since they last jumped. */
  private final Set<GroupPartition> certain = new HashSet<>();

  /** What the lab has paused until every member has joined. */
  private final Set<Object> pausedByLab = new HashSet<>();

  private List<String> topics = List.of();
  private String member = "";
  private StackTraceElement[] commitStack = {};
  private String commitSite = "";
  private boolean commitsInListener;
  private boolean readingMember;
  private boolean hadBatch;
  private boolean closed;
  private @Nullable Thread poller;
  private long pollStart;
  private long lastIdle;
  private long activityChecked;
  private boolean scheduled;
  private long lastPollJournalled;

  ConsumerWatch(
      Recorder recorder,
      PendingWork work,
      int client,
      Object consumer,
      Map<String, String> settings) {
    this.recorder = recorder;
    this.work = work;
    this.process = recorder.process;
    this.client = client;
    this.group = settings.getOrDefault("group.id", "");
    this.consumer = consumer;
    this.awaitsRevoke = recorder.gate.hasAny(fault -> fault.trigger() == Trigger.ON_REVOKE);
    this.subscriptions =
        Reflect.required(Reflect.field(consumer, "delegate").orElse(consumer), "subscriptions");
    recorder.write(time -> new Client(time, process, client, settings));
  }

  String group() {
    return group;
  }

  synchronized void pollStarted() {
    if (hadBatch) {
      hadBatch = false;
      recorder.passed(Trigger.AFTER_BATCHES, "");
    }
    recorder.workTime.startBatch();
    pollStart = Event.now();
    poller = Thread.currentThread();
    recorder.pollers.add(poller);
    if (awaitsRevoke) {
      RevokeListener.install(subscriptions, this::revoking);
    }
    holdBackUntilBegun();
    if (pollStart - lastPollJournalled > THINNING_NANOS) {
      readSubscription();
      journalPoll();
    }
  }

  /** The rebalances by which the first members meet are the lab's doing. */
  private void revoking() {
    if (recorder.counters.hasBegun() && recorder.config.names().groups().contains(group)) {
      recorder.gate.passed(Trigger.ON_REVOKE, "");
    }
  }

  private void journalPoll() {
    if (lastPollJournalled != pollStart) {
      recorder.write(time -> new Poll(pollStart, process, client));
      lastPollJournalled = pollStart;
    }
  }

  /**
   * Takes the ConsumerRecords that poll() returns, or else what it threw, and gives what to return.
   */
  synchronized @Nullable Object pollEnded(@Nullable Object records, @Nullable Throwable failure) {
    Object given =
        records == null || (recorder.counters.hasBegun() && !recorder.counters.stopping())
            ? records
            : putBack(records);
    if (given != null && !(Boolean) Reflect.call(given, "isEmpty")) {
      work.recordsAreComing();
      journalPoll();
      readAssignment();
      readMember();
      for (Object partition : (Set<?>) Reflect.call(given, "partitions")) {
        journalFetch(partitionOf(partition), (List<?>) Reflect.call(given, "records", partition));
      }
      lastPollJournalled = 0;
    } else if (!closed && (failure != null || Event.now() - lastIdle > THINNING_NANOS)) {
      boolean threw =
          failure != null
              && !failure.getClass().getSimpleName().matches("(Wakeup|Interrupt)Exception");
      if (threw) {
        recorder.threw(requireNonNull(failure));
      }
      readMember();
      readPositions(false);
      idle(threw);
    }
    pollStart = 0;
    return given;
  }

  /** Nothing is delivered before every member has joined, or because of the lab's own stop. */
  Object putBack(Object records) {
    for (Object partition : (Set<?>) Reflect.call(records, "partitions")) {
      Reflect.callNullable(
          subscriptions,
          "seek",
          partition,
          offset(((List<?>) Reflect.call(records, "records", partition)).get(0)));
    }
    holdBackUntilBegun();
    return Reflect.call(records, "empty");
  }

  void holdBackUntilBegun() {
    boolean begun = recorder.counters.hasBegun();
    if (!begun || !pausedByLab.isEmpty()) {
      // Under the state's own lock, so that the assignment holds still.
      synchronized (subscriptions) {
        for (Object partition : assigned()) {
          if (begun
              ? pausedByLab.contains(partition)
              : !(Boolean) Reflect.call(subscriptions, "isPaused", partition)) {
            Reflect.callNullable(subscriptions, begun ? "resume" : "pause", partition);
            pausedByLab.add(partition);
          }
        }
        pausedByLab.removeIf(partition -> begun);
      }
    }
  }

  /** One event for each unbroken stretch: markers and compaction leave gaps, and epochs change. */
  private void journalFetch(GroupPartition partition, List<?> records) {
    if (!recorder.config.names().judges(partition)) {
      if (!recorder.config.names().follows(partition)) {
        recorder.unjudged(partition.reading(), isByGroup());
      }
      return;
    }
    Object first = records.get(0);
    Object last = records.get(records.size() - 1);
    if (offset(last) - offset(first) >= records.size() || epoch(first) != epoch(last)) {
      journalFetch(partition, records.subList(0, records.size() / 2));
      journalFetch(partition, records.subList(records.size() / 2, records.size()));
      return;
    }
    recorder.write(
        time ->
            new Fetch(
                time,
                process,
                client,
                new Log(partition, Math.max(0, epoch(first))),
                offset(first),
                offset(last) + 1));
    hadBatch = true;
    moved(partition, offset(last) + 1);
  }

  /** A poll has returned the records before this offset. */
  void moved(GroupPartition partition, long end) {
    positions.put(partition, end);
    certain.add(partition);
  }

  /** Called from another thread, to see what happens during a long poll. */
  synchronized void sample() {
    if (closed) {
      return;
    }
    holdBackUntilBegun();
    readAssignment();
    long now = Event.now();
    if (pollStart != 0
        && now - pollStart > LONG_POLL_NANOS
        && now - lastIdle > 4 * THINNING_NANOS
        && !Stacks.has(requireNonNull(poller).getStackTrace(), CALLING_USER)) {
      readPositions(true);
      idle(false);
    }
  }

  /** When a poll was last seen to return nothing; -1 if there has been no poll at all. */
  synchronized long lastIdle() {
    return poller == null ? -1 : lastIdle;
  }

  /** When the poll in progress began; 0 outside a poll. */
  synchronized long pollStart() {
    return pollStart;
  }

  /** Called with the offsets given to a commit method, or null if it takes none. */
  synchronized void commitCalled(String method, @Nullable Map<?, ?> offsets) {
    aboutToCommit();
    String call = method + (offsets == null ? "()" : "(offsets)");
    (offsets == null ? consumed() : offsets)
        .forEach(
            (topicPartition, offset) -> {
              GroupPartition partition = partitionOf(topicPartition);
              if (offset != null && recorder.config.names().judges(partition)) {
                recorder.write(
                    time -> new CommitCall(time, process, partition, offset(offset), call));
              }
            });
  }

  /**
   * Also called for groupMetadata(), which is all that a consumer sees of a transaction's commit.
   */
  synchronized void aboutToCommit() {
    if (!readingMember) {
      StackTraceElement[] stack = new Throwable().getStackTrace();
      if (Arrays.equals(stack, commitStack)) {
        return;
      }
      commitStack = stack;
      String line = Stacks.caller(stack, work.isUserClass);
      boolean inListener = Stacks.has(stack, IN_REVOCATION);
      if (!line.equals(commitSite) || inListener != commitsInListener) {
        commitSite = line;
        commitsInListener = inListener;
        recorder.write(time -> new CommitSite(time, process, line, inListener));
      }
    }
  }

  void commitFailed(Throwable failure) {
    recorder.write(time -> new CommitFailed(time, process, failure.getClass().getSimpleName()));
  }

  synchronized void sought(Object topicPartition, long offset, String method) {
    GroupPartition partition = partitionOf(topicPartition);
    if (recorder.config.names().judges(partition)) {
      readAssignment();
      recorder.write(time -> new Seek(time, process, client, partition, offset, method));
      positions.put(partition, offset);
      certain.remove(partition);
    }
  }

  /** A seek to the beginning or end; no partitions means all that are assigned. */
  void soughtAnEnd(Collection<?> partitions, String method) {
    (partitions.isEmpty() ? assigned() : partitions).forEach(each -> sought(each, -1, method));
  }

  synchronized boolean isClosed() {
    return closed;
  }

  synchronized void closing() {
    if (!closed) {
      readSubscription();
      closed = true;
      recorder.pollers.remove(Thread.currentThread());
      recorder.write(time -> new Close(time, process, client));
    }
  }

  private void idle(boolean threw) {
    if (!threw || Event.now() - lastIdle > THINNING_NANOS) {
      if (scheduled || activityChecked != recorder.activity()) {
        activityChecked = recorder.activity();
        scheduled = work.hasRecordScheduled();
      }
      lastIdle = Event.now();
      recorder.write(time -> new Idle(time, process, client, threw, scheduled));
    }
  }

  private void readPositions(boolean sampled) {
    readSubscription();
    readAssignment();
    Map<GroupPartition, Long> current = new HashMap<>();
    consumed().forEach((partition, offset) -> current.put(partitionOf(partition), offset(offset)));
    for (GroupPartition partition : List.copyOf(positions.keySet())) {
      long position = current.getOrDefault(partition, -1L);
      boolean moved = !Objects.equals(positions.put(partition, position), position);
      if (moved) {
        certain.remove(partition);
      }
      if ((!sampled && position >= 0 && certain.add(partition)) || moved) {
        recorder.write(time -> new Position(time, process, client, partition, position, sampled));
      }
    }
  }

  private void readSubscription() {
    Set<String> now = new TreeSet<>();
    ((Set<?>) Reflect.call(subscriptions, "subscription"))
        .forEach(topic -> now.add((String) topic));
    assigned().forEach(partition -> now.add(partitionOf(partition).topic()));
    // What a consumer has once read, its group owes, so the list only grows.
    if (!topics.containsAll(now)) {
      now.addAll(topics);
      topics = List.copyOf(now);
      boolean byGroup = isByGroup();
      recorder.write(time -> new Subscribe(time, process, client, topics, byGroup));
    }
  }

  private boolean isByGroup() {
    return (Boolean) Reflect.call(subscriptions, "hasAutoAssignedPartitions");
  }

  private void readAssignment() {
    Set<GroupPartition> now = new HashSet<>();
    for (Object topicPartition : assigned()) {
      GroupPartition partition = partitionOf(topicPartition);
      if (recorder.config.names().judges(partition)
          && now.add(partition)
          && positions.putIfAbsent(partition, -1L) == null) {
        readSubscription();
        recorder.write(time -> new Assign(time, process, client, partition));
      }
    }
    for (GroupPartition partition :
        now.size() < positions.size()
            ? List.copyOf(positions.keySet())
            : List.<GroupPartition>of()) {
      if (!now.contains(partition)) {
        positions.remove(partition);
        certain.remove(partition);
        recorder.write(time -> new Revoke(time, process, client, partition));
      }
    }
  }

  private void readMember() {
    String id;
    readingMember = true;
    try {
      id = memberId();
    } catch (RuntimeException closedOrWithoutGroup) {
      return;
    } finally {
      readingMember = false;
    }
    if (!id.equals(member)) {
      member = id;
      recorder.write(time -> new Member(time, process, client, id));
    }
  }

  String memberId() {
    return (String) Reflect.call(Reflect.call(consumer, "groupMetadata"), "memberId");
  }

  private Set<?> assigned() {
    return (Set<?>) Reflect.call(subscriptions, "assignedPartitions");
  }

  private Map<?, ?> consumed() {
    return (Map<?, ?>) Reflect.call(subscriptions, "allConsumed");
  }

  private GroupPartition partitionOf(Object topicPartition) {
    return partitionOf(topicPartition, group);
  }

  /** Takes a TopicPartition or a record. */
  static GroupPartition partitionOf(Object source, String group) {
    return new GroupPartition(
        (String) Reflect.call(source, "topic"), group, (Integer) Reflect.call(source, "partition"));
  }

  static long offset(Object recordOrCommit) {
    return (Long) Reflect.call(recordOrCommit, "offset");
  }

  /** A record's leader epoch; -1 if it was built by hand. */
  static int epoch(Object record) {
    return ((Optional<?>) Reflect.call(record, "leaderEpoch")).map(Integer.class::cast).orElse(-1);
  }
}
