package io.offsetlab.internal.experiment;

import io.offsetlab.internal.child.FaultSpec.Trigger;
import io.offsetlab.internal.cluster.Group;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.SinkContents;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Plan;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a consumer phase is over: all is accounted for, or nothing more is going to happen.
 */
final class Progress {
  private static final Duration QUIET = Duration.ofSeconds(5);

  /** The quiet time when no process holds a record or has one to fetch. */
  private static final Duration QUIET_AT_END = Duration.ofSeconds(1);

  /** How long without an advance the lab bears a process that is occupied, or is in one call. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final Duration LONG_PATIENCE = Duration.ofSeconds(60);

  /** How long a sign of life stands. */
  private static final Duration RECENT = Duration.ofMillis(600);

  private static final Duration ASK_EVERY = Duration.ofMillis(25);
  private static final Duration READ_EVERY = Duration.ofMillis(200);

  private final Arena arena;
  private final Plan plan;
  private final Crew crew;
  private final SideTopics sideTopics;
  private final @Nullable SinkReader sink;
  private final String topic;
  private final RecordSet.Builder accounted = new RecordSet.Builder();
  private final RecordSet.Builder skipped = new RecordSet.Builder();
  private final Set<String> groups = new HashSet<>();

  private Duration lastAdvance = Duration.ZERO;
  private Duration lastOccupied = Duration.ZERO;
  private Duration lastAsked = Duration.ZERO;
  private Duration lastRead = Duration.ZERO;
  private long lastMovement;

  /** When everything was last found to be done; 0 if something has moved since. */
  private long doneAt;

  private RecordSet inSink = RecordSet.EMPTY;
  private boolean retriesWaiting;
  private Duration deadMemberWait = Duration.ZERO;

  Progress(Arena arena, Crew crew, SideTopics sideTopics, @Nullable SinkReader sink) {
    this.arena = arena;
    this.plan = arena.plan();
    this.crew = crew;
    this.sideTopics = sideTopics;
    this.sink = sink;
    this.topic = arena.topic().name();
    groups.add(arena.group().name());
  }

  /** Every group that the run's processes have used. */
  Set<String> groups() {
    return groups;
  }

  void take(Life life, Event event, Duration now) {
    if (life.take(event, now)) {
      advanced(now);
    }
    switch (event.kind()) {
      case DONE, SKIP -> life.madeProgress |= account(event);
      case CLIENT ->
          life.clients
              .values()
              .forEach(
                  client ->
                      Optional.ofNullable(client.settings.get("group.id")).ifPresent(groups::add));
      default -> {}
    }
    if (event.kind().isPerRecord() || (event.partition() >= 0 && !event.is(Kind.COMMIT_CALL))) {
      moved(event.time());
    }
  }

  /** Takes a record that the lab found in a dead-letter topic. */
  void deadLettered(Event skip) {
    account(skip);
    crew.alive()
        .forEach(life -> life.held.remove(skip.partition(), skip.offset(), skip.offset() + 1));
    advanced(crew.now());
  }

  private boolean account(Event event) {
    boolean first = !accounted.contains(event.partition(), event.offset());
    accounted.add(event.partition(), event.offset());
    if (event.is(Kind.SKIP)) {
      skipped.add(event.partition(), event.offset());
    }
    return first;
  }

  /** Restarts the wait for quiet, from a time that may lie ahead, as the end of a stall does. */
  void advanced(Duration time) {
    lastAdvance = latest(lastAdvance, time);
  }

  void moved(long time) {
    lastMovement = Math.max(lastMovement, time);
    doneAt = 0;
  }

  /** A dead member stays in the group, and holds its partitions until its session times out. */
  void awaitDeadMember() {
    Object session =
        plan.consumerConfig.getOrDefault(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, "45000");
    deadMemberWait = Duration.ofMillis(Long.parseLong(session.toString()));
  }

  Ending ending() {
    Duration now = crew.now();
    if (now.compareTo(plan.timeLimit) > 0) {
      return Ending.TIME_LIMIT;
    }
    if (now.minus(lastAsked).compareTo(ASK_EVERY) < 0) {
      return Ending.RUNNING;
    }
    lastAsked = now;
    List<Life> lives = crew.alive();
    if (lives.stream().anyMatch(life -> life.doom != null)) {
      return Ending.RUNNING;
    }
    if (now.minus(lastRead).compareTo(READ_EVERY) > 0
        && lives.stream().allMatch(life -> life.polled)) {
      readElsewhere();
    }
    if (isDrained(lives)) {
      return Ending.DRAINED;
    }
    return timerIsPending() ? Ending.RUNNING : endingByTime(lives, now);
  }

  private void readElsewhere() {
    sideTopics.refresh();
    retriesWaiting = !sideTopics.waiting(groups).isEmpty();
    if (sink != null) {
      RecordSet found = sink.peek().map(SinkContents::present).orElse(inSink);
      if (found.count() > inSink.count()) {
        advanced(crew.now());
      }
      inSink = found;
    }
    lastRead = crew.now();
  }

  /** Done, and still so after every consumer has polled once more. */
  private boolean isDrained(List<Life> lives) {
    if (doneAt != 0) {
      return allIdleSince(lives, doneAt) && isGroupSettled(lives);
    }
    if (allIdleSince(lives, lastMovement)
        && !retriesWaiting
        && isAtEnd(lives)
        && isAccountedFor()) {
      arena.scan();
      if (isAtEnd(lives) && isAccountedFor() && isGroupSettled(lives)) {
        doneAt = Event.now();
      }
    }
    return false;
  }

  private boolean isAccountedFor() {
    return sink == null
        ? accounted.covers(arena.expected())
        : skipped.covers(arena.expected().minus(inSink));
  }

  private boolean allIdleSince(List<Life> lives, long time) {
    return lives.stream()
        .allMatch(
            life ->
                life.readers(topic).findAny().isPresent()
                    && life.readers(topic).allMatch(client -> client.lastIdle > time));
  }

  /** True if no process holds a record, and every partition's owner has fetched its last one. */
  private boolean isAtEnd(List<Life> lives) {
    RecordSet expected = arena.expected();
    Map<Integer, Long> positions = new HashMap<>();
    lives.stream()
        .flatMap(life -> life.readers(topic))
        .forEach(
            client ->
                client.positions.forEach(
                    (partition, position) -> positions.merge(partition, position, Math::min)));
    return lives.stream().allMatch(life -> life.held.isEmpty() && life.open.isEmpty())
        && expected.partitions().stream()
            .allMatch(
                partition -> positions.getOrDefault(partition, -1L) >= expected.end(partition));
  }

  private boolean isGroupSettled(List<Life> lives) {
    List<String> members =
        lives.stream()
            .flatMap(life -> life.readers(topic))
            .filter(client -> client.byGroup)
            .map(client -> client.member)
            .toList();
    if (members.isEmpty()) {
      return true;
    }
    Group.Membership membership = arena.group().membership();
    // A consumer's id is not known until its first poll returns, which may be a long time.
    return membership.stable()
        && membership.members().size() >= members.size()
        && members.stream().allMatch(id -> id.isEmpty() || membership.members().contains(id));
  }

  private boolean timerIsPending() {
    return crew.tally().firstBatch() != 0
        && plan.consumerFaults().stream()
            .anyMatch(
                fault ->
                    fault.spec().trigger() == Trigger.AFTER_TIME
                        && Event.now()
                            < crew.tally().firstBatch() + fault.spec().at() + RECENT.toNanos());
  }

  private Ending endingByTime(List<Life> lives, Duration now) {
    Duration quiet =
        plan.quietTime != null
            ? plan.quietTime
            : sink == null && isAtEnd(lives) ? QUIET_AT_END : QUIET;
    Duration patience = patience(lives, now);
    if (patience.isZero() && now.minus(latest(lastAdvance, lastOccupied)).compareTo(quiet) > 0) {
      if (isGroupSettled(lives)) {
        return Ending.QUIET;
      }
      patience = PATIENCE.plus(deadMemberWait);
    }
    if (patience.isZero()) {
      // A loop that is occupied on and off never goes quiet, and must still end.
      patience = PATIENCE.plus(deadMemberWait).plus(quiet);
    } else {
      lastOccupied = now;
    }
    return now.minus(lastAdvance).compareTo(latest(patience, quiet)) > 0
        ? Ending.BUSY
        : Ending.RUNNING;
  }

  /**
   * How long to bear with what the processes are occupied by; zero if they are all just polling.
   */
  private Duration patience(List<Life> lives, Duration now) {
    if (lives.stream()
        .anyMatch(life -> !life.open.isEmpty() || (plan.program != null && !life.polled))) {
      return LONG_PATIENCE.plus(plan.workTime);
    }
    if (!isEveryPartitionOwned(lives)) {
      return PATIENCE.plus(deadMemberWait);
    }
    boolean occupied = retriesWaiting || lives.stream().anyMatch(life -> isOccupied(life, now));
    return occupied ? PATIENCE : Duration.ZERO;
  }

  private boolean isOccupied(Life life, Duration now) {
    boolean mayHoldWork = sink != null || !life.held.isEmpty();
    boolean workerBusy = life.lastBusy != null && now.minus(life.lastBusy).compareTo(RECENT) < 0;
    return !life.polled
        || now.minus(life.lastPoll).compareTo(RECENT) > 0
        || (mayHoldWork && workerBusy);
  }

  private boolean isEveryPartitionOwned(List<Life> lives) {
    List<Life.Client> members =
        lives.stream()
            .flatMap(life -> life.readers(topic))
            .filter(client -> client.byGroup)
            .toList();
    return members.isEmpty()
        || members.stream().flatMap(client -> client.positions.keySet().stream()).distinct().count()
            >= arena.partitions();
  }

  private static Duration latest(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
