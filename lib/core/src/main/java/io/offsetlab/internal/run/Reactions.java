package io.offsetlab.internal.run;

import static java.util.Objects.requireNonNull;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Group;
import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Began;
import io.offsetlab.internal.history.Event.Disruption;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Offsets;
import io.offsetlab.internal.history.Event.Released;
import io.offsetlab.internal.history.Event.Removal;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Inbox;
import io.offsetlab.internal.history.Ledger;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.ProcessState;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.run.Supervisor.Task;
import io.offsetlab.internal.subject.Processes;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The lab's part of each fault, and the replacement of what dies. Each method reads the ledger on
 * the supervisor's thread, and returns a task for another.
 */
final class Reactions {
  /**
   * How long a call to Kafka may take while a broker is down, before the run goes on without it.
   */
  private static final Duration OUTAGE_LIMIT = Duration.ofSeconds(2);

  private static final Comparator<ProcessState> MOST_AT_STAKE =
      Comparator.comparingLong(ProcessState::held).thenComparingLong(Reactions::lastFetch);

  private final RunTopics run;
  private final Plan plan;
  private final Ledger ledger;
  private final Inbox inbox;
  private final Processes processes;
  private final Supplier<List<PartitionOffsets>> offsets;
  private final Steps steps;
  private final Steps.Staging staging;
  private int sparesAfter;
  private int joined;
  private boolean restarted;

  Reactions(
      Ledger ledger,
      Inbox inbox,
      Processes processes,
      Supplier<List<PartitionOffsets>> offsets,
      Steps steps,
      Steps.Staging staging) {
    this.run = steps.run;
    this.plan = run.plan;
    this.ledger = ledger;
    this.inbox = inbox;
    this.processes = processes;
    this.offsets = offsets;
    this.steps = steps;
    this.staging = staging;
  }

  /** The process waits at the fault until it is released. A crash needs nothing of the lab. */
  Task toFault(Fired fired) {
    PlannedFault fault = plan.faults.get(fired.fault());
    ProcessState waiting = ledger.process(fired.process());
    Optional<String> group =
        ledger.readers(waiting).filter(each -> each.byGroup).map(ClientState::group).findFirst();
    List<ClientState> members = ledger.readers(waiting).filter(each -> each.byGroup).toList();
    return new Task(
        "\"" + fault.label() + "\"",
        () -> {
          // A process that the lab cannot hold goes on working, so its signal must not wait.
          boolean urgent = plan.hasUnwatchedEffects() && fault.spec().action().isSignal();
          if (urgent) {
            processes.signal(fired.process(), fault.spec());
          }
          postOffsets(fired.process());
          switch (fault.spec().action()) {
            case MEMBER_JOINS -> addMember(group.map(run.cluster::group).orElse(null));
            case EVICT -> evict(members);
            case OUTAGE -> processes.network().orElseThrow().cutOffUntil(disrupt(fault.spec()));
            case HOLD, TIME_OUT -> disrupt(fault.spec());
            case STEP -> staging.run(requireNonNull(fault.step()), steps);
            default -> {}
          }
          if (!fault.spec().action().isSignal()) {
            inbox.post(new Released(Event.now(), fired.process()));
          } else if (!urgent) {
            processes.signal(fired.process(), fault.spec());
          }
          processes.release(fired);
        });
  }

  /** Returns when the disruption will be over. */
  private long disrupt(FaultSpec fault) {
    long now = Event.now();
    inbox.post(new Disruption(now, now + fault.length().toNanos()));
    return now + fault.length().toNanos();
  }

  private void evict(List<ClientState> members) {
    if (members.isEmpty()
        || !members.stream()
            .allMatch(client -> run.cluster.group(client.group()).removeMember(client.member))) {
      throw new LabException(
          "The member could not be evicted. That needs a consumer that subscribes, on a listener"
              + " with no login.");
    }
  }

  /** Returns once the coordinator knows of the newcomer, so that it joins at the chosen record. */
  private void addMember(@Nullable Group group) {
    if (plan.members + joined < Limits.MEMBERS) {
      Set<String> before = group == null ? Set.of() : group.members().ids();
      int joiner = processes.start(Role.JOINING, plan.members + ++joined, false);
      BooleanSupplier known =
          () ->
              group == null
                  || !processes.isAlive(joiner)
                  || !before.containsAll(group.members().ids());
      Await.until("process " + joiner + " to join the group", plan.timeLimit, known);
    }
  }

  /** Takes the dead out of their groups, reads what they left, and then replaces them. */
  Optional<Task> toDeaths(SubjectCheck check) {
    EndRule rule = new EndRule(ledger);
    List<ProcessState> dead = rule.toRemove();
    if (!dead.isEmpty()) {
      dead.forEach(check::afterEnd);
      boolean alone = ledger.live().isEmpty();
      return Optional.of(
          new Task("that removes a dead member", () -> dead.forEach(each -> review(each, alone))));
    }
    IntPredicate isOver = i -> plan.faults.get(i).isForProducer() || ledger.hasFired(i);
    boolean fast = plan.drainsFast() && IntStream.range(0, plan.faults.size()).allMatch(isOver);
    return rule.toReplace().map(each -> new Task("before the restart", () -> replace(each, fast)));
  }

  private void review(ProcessState dead, boolean alone) {
    boolean removed =
        plan.removeDeadMembers && unlessOutage(() -> remove(dead, alone)).orElse(false);
    postOffsets(dead.number());
    inbox.post(new Removal(Event.now(), dead.number(), removed));
  }

  private void replace(ProcessState dead, boolean fast) throws Exception {
    if (!restarted && plan.beforeRestart != null) {
      staging.run(plan.beforeRestart, steps);
    }
    restarted = true;
    processes.start(Role.REPLACEMENT, dead.start.member(), fast && !plan.workTime.isZero());
  }

  private boolean remove(ProcessState dead, boolean alone) {
    boolean removed = true;
    for (ClientState client : dead.clients.values()) {
      // One with no topics may have joined just before it died.
      if (!client.group().isEmpty() && (client.byGroup || client.topics.isEmpty())) {
        Group group = run.cluster.group(client.group());
        if (alone) {
          group.removeAllMembers();
        } else if (client.byGroup) {
          removed &= !client.member.isEmpty() && group.removeMember(client.member);
        }
      }
    }
    return removed;
  }

  private void postOffsets(int process) {
    inbox.post(new Offsets(Event.now(), process, unlessOutage(offsets).orElse(List.of())));
  }

  /** What follows may be the very step that ends the outage, so it must not wait for that. */
  private <T> Optional<T> unlessOutage(Supplier<T> call) {
    if (run.cluster.brokers().allRunning()) {
      return Optional.of(call.get());
    }
    FutureTask<T> answer = new FutureTask<>(call::get);
    Jvm.daemon("during-outage", answer);
    long limit = run.cluster.brokers().anyRunning() ? OUTAGE_LIMIT.toMillis() : 0;
    try {
      return Optional.of(answer.get(limit, TimeUnit.MILLISECONDS));
    } catch (ExecutionException | TimeoutException noAnswer) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw Await.stopped();
    } finally {
      answer.cancel(true);
    }
  }

  /** Lets the work begin, aims the faults whose time has come, and gets a spare JVM ready. */
  void asTimePasses(EndRule rule, long now) {
    if (!ledger.hasBegun() && rule.haveJoined(plan.members)) {
      begin();
    }
    List<ProcessState> live = ledger.live();
    for (int i = 0; i < plan.faults.size() && ledger.firstBatch() != 0; i++) {
      int index = i;
      FaultSpec fault = plan.faults.get(i).spec();
      if (fault.trigger() == Trigger.AFTER_TIME
          && !ledger.hasFired(i)
          && now >= ledger.firstBatch() + fault.at()) {
        live.stream()
            .filter(process -> isWorthAFault(process, fault))
            .max(MOST_AT_STAKE)
            .ifPresent(victim -> processes.counters.aim(index, victim.number()));
      }
    }
    live.stream()
        .flatMap(process -> process.holds.stream())
        .filter(hold -> ledger.hasCommitSince(hold.time()))
        .forEach(hold -> processes.counters.aim(hold.fault(), hold.process()));
    // With no fault it is only for the next run, and need not take a core from this one's work.
    if (!live.isEmpty()
        && (!plan.faults.isEmpty() || (ledger.firstBatch() != 0 && rule.isCalm(now)))) {
      prepareSpare(live.get(live.size() - 1));
    }
  }

  /** Where time matters, not before the newest process has its place: it would slow its join. */
  private void prepareSpare(ProcessState newest) {
    boolean placed =
        ledger
            .readers(newest)
            .flatMap(client -> client.positions.values().stream())
            .anyMatch(position -> position >= 0);
    boolean wanted = newest.number() > sparesAfter && newest.start.role() != Role.PRODUCER;
    if (wanted && (placed || plan.workTime.isZero())) {
      sparesAfter = newest.number();
      inbox.start("spare", processes.subject::prepare);
    }
  }

  void begin() {
    if (!processes.counters.hasBegun()) {
      inbox.post(new Began(Event.now()));
      processes.counters.begin();
    }
  }

  /** A crash of a member with no partition would prove nothing. A step concerns Kafka alone. */
  private boolean isWorthAFault(ProcessState process, FaultSpec fault) {
    return process.start.role() == Role.PRODUCER
        ? !plan.consumes()
        : !process.atFault
            && (fault.action() == Action.STEP
                || process.held() > 0
                || ledger.readers(process).anyMatch(client -> !client.positions.isEmpty()));
  }

  private static long lastFetch(ProcessState process) {
    return process.clients.values().stream().mapToLong(client -> client.lastFetch).max().orElse(0);
  }
}
