package io.offsetlab.internal.run;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.Ledger;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.PlannedFault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides when a run's processes begin, are given up, and are stopped. Each decision is a pure
 * function of the ledger. Quiet is measured by the subject's own polls, so a process that the
 * machine does not let run is never taken for idle.
 */
public final class EndRule {
  private static final long QUIET = Duration.ofSeconds(5).toNanos();

  /** The quiet time when no process holds a record or has one to fetch. */
  private static final long QUIET_AT_END = Duration.ofSeconds(1).toNanos();

  /** The quiet time while records are still to come, or go round in a circle. */
  private static final long LONG_QUIET = Duration.ofSeconds(20).toNanos();

  /** How long without an advance the lab bears a subject that is occupied. */
  private static final long PATIENCE = Duration.ofSeconds(60).toNanos();

  /** Beyond Kafka's default delivery timeout of two minutes, every send has had its answer. */
  private static final long PRODUCER_PATIENCE = Duration.ofSeconds(150).toNanos();

  private static final int FRUITLESS_RESTARTS = 3;

  private final Ledger ledger;
  private final Setup setup;
  private final List<ProcessState> live;
  private final List<ClientState> readers;

  public EndRule(Ledger ledger) {
    this.ledger = ledger;
    this.setup = ledger.setup();
    this.live = ledger.live();
    this.readers = live.stream().flatMap(ledger::readers).toList();
  }

  public Ending at(long now) {
    List<ProcessState> all = ledger.processes();
    if (now > ledger.deadline()) {
      return Ending.TIME_LIMIT;
    } else if (all.isEmpty()) {
      return Ending.RUNNING;
    } else if (last(all).start.role() == Role.PRODUCER) {
      boolean silent = ledger.firstBatch() != 0 && now - ledger.lastMovement() > PRODUCER_PATIENCE;
      return live.isEmpty()
          ? Ending.DRAINED
          : silent && !live.get(0).atFault ? Ending.PATIENCE : Ending.RUNNING;
    }
    var gone = ledger.members().stream().filter(member -> last(member).exit != null).toList();
    if (!gone.stream().allMatch(this::isGivenUp)
        || live.stream().anyMatch(process -> process.atFault)) {
      return Ending.RUNNING;
    } else if (live.isEmpty()) {
      return Ending.RESTARTS;
    } else if (!ledger.hasBegun() || isStarting()) {
      return Ending.RUNNING;
    }
    long lastTimer = lastTimerToWaitFor(now);
    if (lastTimer == 0 && (isDrained() || isQuiet())) {
      return !gone.isEmpty() ? Ending.RESTARTS : isDrained() ? Ending.DRAINED : Ending.QUIET;
    }
    if (now - Math.max(ledger.lastAdvance(), lastTimer) <= patience()) {
      return Ending.RUNNING;
    }
    return ledger.isBrokerDown() ? Ending.UNAVAILABLE : Ending.PATIENCE;
  }

  /** True once so many members have all joined, or assigned themselves partitions. */
  boolean haveJoined(int members) {
    return live.size() >= members
        && live.stream()
            .allMatch(
                process -> process.hasPolled() && ledger.readers(process).findAny().isPresent())
        && ledger.settledSince() != Long.MAX_VALUE;
  }

  /** The dead processes that have yet to be taken out of their groups. */
  List<ProcessState> toRemove() {
    return ledger.members().stream()
        .map(EndRule::last)
        .filter(process -> process.exit != null && process.removal == null)
        .toList();
  }

  /** A dead process that is out of its group, and whose member is to be started again. */
  Optional<ProcessState> toReplace() {
    return ledger.members().stream()
        .filter(member -> !isGivenUp(member))
        .map(EndRule::last)
        .filter(process -> process.removal != null)
        .findFirst();
  }

  /**
   * True if a member has died after its third restart in a row that got no further. In a share
   * group, using up a record's deliveries is some way further.
   */
  private boolean isGivenUp(List<ProcessState> member) {
    int inARow = 0;
    for (ProcessState process : member) {
      // The first process is no restart, so its end only opens the count.
      inARow = process.madeProgress ? 1 : inARow + 1;
    }
    return last(member).removal != null
        && inARow > FRUITLESS_RESTARTS + ledger.shares().deliveryLimit();
  }

  /** True if nothing has moved for a moment, or since every consumer last polled. */
  boolean isCalm(long now) {
    return now - ledger.lastMovement() > QUIET_AT_END / 5 || havePolledSince(ledger.lastMovement());
  }

  private static ProcessState last(List<ProcessState> processes) {
    return processes.get(processes.size() - 1);
  }

  /** A position may be long in coming, as behind a dead process's open transaction. */
  private boolean isStarting() {
    return live.stream().anyMatch(process -> !process.hasPolled())
        || (!ledger.isBrokerDown()
            && readers.stream()
                .anyMatch(
                    client ->
                        !client.pollThrows
                            && !ledger.shares().has(client.group())
                            && client.positions.containsValue(-1L)));
  }

  /** When the last timer's fault is due that is still to fire; 0 if there is none. */
  private long lastTimerToWaitFor(long now) {
    long last = 0;
    for (int i = 0; i < setup.faults().size() && ledger.firstBatch() != 0; i++) {
      FaultSpec fault = setup.faults().get(i).spec();
      long due = ledger.firstBatch() + fault.at();
      if (fault.trigger() == Trigger.AFTER_TIME
          && !ledger.hasFired(i)
          && (now < due || !fault.action().needsProcessCall())) {
        last = Math.max(last, due);
      }
    }
    return last;
  }

  /** All is done, and still so after every consumer has polled once more in a stable group. */
  private boolean isDrained() {
    return havePolledSince(ledger.settledSince())
        && holdNothing()
        && !expectsMore()
        && ledger.missing().isEmpty()
        && readers.stream().noneMatch(client -> client.pollThrows);
  }

  private boolean isQuiet() {
    if (!havePolledSince(ledger.lastAdvance())) {
      return false;
    }
    Duration asked = setup.timing().quiet();
    long quiet =
        asked != null ? asked.toNanos() : !setup.hasSink() && holdNothing() ? QUIET_AT_END : QUIET;
    if (asked == null && !ledger.missing().isEmpty()) {
      quiet += frameworkDelay();
    }
    // A dead member that is still in the group keeps its partitions from the living.
    long lastCause = Math.max(ledger.lastAdvance(), ledger.lastStranger());
    if (isJoining()) {
      if (ledger.settledSince() == Long.MAX_VALUE) {
        return false;
      }
      lastCause = Math.max(lastCause, ledger.settledSince());
    }
    return (!expectsMore()
            && ledger.settledSince() != Long.MAX_VALUE
            && wasQuiet(ledger.lastMovement(), quiet))
        // A share group's records may be locked for a consumer that has gone.
        || wasQuiet(lastCause, Math.max(LONG_QUIET, quiet + ledger.shares().lock().toNanos()));
  }

  /** On a busy machine a new consumer can poll for a long time before it is in its group. */
  private boolean isJoining() {
    return !ledger.isBrokerDown()
        && live.stream()
            .filter(process -> !process.hadPartition())
            .flatMap(ledger::readers)
            .anyMatch(client -> client.byGroup && client.member.isEmpty() && !client.pollThrows);
  }

  /**
   * Results leave Kafka Streams and Flink at a commit, of which each side of a repartition needs
   * one.
   */
  private long frameworkDelay() {
    return readers.stream()
        .mapToLong(
            client ->
                ClientState.frameworkInterval(client.settings).toNanos()
                    * (1 + client.repartitions().count()))
        .max()
        .orElse(0);
  }

  private boolean wasQuiet(long since, long length) {
    long until = since + length;
    long lately = Math.max(since, until - QUIET_AT_END);
    return havePolledSince(until)
        && ledger.survey().time() > until
        && live.stream().allMatch(each -> each.hasNoPendingWorkSince(lately) || owesNothing(each));
  }

  private boolean owesNothing(ProcessState process) {
    return process.held() == 0 && ledger.givenTo(process).intersect(ledger.missing()).isEmpty();
  }

  private boolean havePolledSince(long time) {
    return live.stream().allMatch(process -> ledger.readers(process).findAny().isPresent())
        && readers.stream().allMatch(client -> client.lastPoll() > time);
  }

  private boolean holdNothing() {
    return live.stream().allMatch(process -> process.held() == 0);
  }

  /** True if there is a record that a consumer in working order has still to fetch. */
  private boolean expectsMore() {
    Map<GroupPartition, Long> positions = new HashMap<>();
    for (ClientState client : readers) {
      long least = client.pollThrows ? Long.MAX_VALUE : -1;
      client.positions.forEach((at, next) -> positions.merge(at, Math.max(least, next), Math::min));
    }
    RecordSet owed = ledger.owed();
    // With no handler to watch, a record that a living process was given may be anywhere inside it.
    // In Kafka Streams or Flink it may await a first commit, which is often later than the rest.
    boolean mayBeInHand =
        (!setup.seesEffects() || frameworkDelay() > 0)
            && live.stream()
                .anyMatch(
                    process -> !ledger.givenTo(process).intersect(ledger.missing()).isEmpty());
    return mayBeInHand
        || !ledger.unread().isEmpty()
        || !ledger.survey().waiting().isEmpty()
        || !ledger.shares().unsettled(owed).isEmpty()
        || owed.partitions().stream()
            .filter(partition -> !ledger.shares().has(partition.group()))
            .anyMatch(partition -> positions.getOrDefault(partition, -1L) < owed.end(partition));
  }

  private long patience() {
    long stall =
        setup.faults().stream()
            .map(PlannedFault::spec)
            .filter(fault -> fault.action() == Action.STALL)
            .mapToLong(fault -> fault.length().toNanos())
            .sum();
    long session =
        ledger.processes().stream()
            .filter(process -> process.removal != null && !process.removal.removed())
            .flatMap(process -> process.clients.values().stream())
            .mapToLong(
                client ->
                    Long.parseLong(client.settings.getOrDefault("session.timeout.ms", "45000")))
            .max()
            .orElse(0);
    return PATIENCE
        + stall
        + frameworkDelay()
        + Duration.ofMillis(session)
            .plus(ledger.shares().lock())
            .plus(setup.timing().work())
            .plus(requireNonNullElse(setup.timing().quiet(), Duration.ZERO))
            .toNanos();
  }
}
