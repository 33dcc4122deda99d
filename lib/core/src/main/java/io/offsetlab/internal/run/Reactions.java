package io.offsetlab.internal.run;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.cluster.Group;
import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Began;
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
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The lab's part of each fault, and the replacement of what dies. Each method reads the ledger on
 * the supervisor's thread, and returns a task for another.
 */
final class Reactions {
  /**
   * How long a call to Kafka may take while a broker is down, before the run goes on without it.
   */
  private static final Duration OUTAGE_LIMIT = Duration.ofSeconds(2);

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
  Supervisor.Task toFault(Fired fired) {
    PlannedFault fault = plan.faults.get(fired.fault());
    ProcessState waiting = ledger.process(fired.process());
    Optional<Group> group =
        ledger
            .readers(waiting)
            .filter(client -> client.byGroup)
            .map(client -> run.cluster.group(client.group()))
            .findFirst();
    return new Supervisor.Task(
        "\"" + fault.label() + "\"",
        () -> {
          postOffsets(fired.process());
          switch (fault.spec().action()) {
            case TERMINATE -> processes.terminate(fired.process(), fault.spec().length());
            case MEMBER_JOINS -> addMember(group);
            case STEP -> staging.run(requireNonNull(fault.step()), steps);
            default -> {}
          }
          if (fault.spec().action() != Action.TERMINATE) {
            inbox.post(new Released(Event.now(), fired.process()));
          }
          processes.counters.release(waiting.start.member());
        });
  }

  /** Returns once the coordinator knows of the newcomer, so that it joins at the chosen record. */
  private void addMember(Optional<Group> group) {
    if (plan.members + joined < Limits.MEMBERS) {
      Set<String> before = group.map(known -> known.members().ids()).orElse(Set.of());
      int joiner = processes.start(Role.JOINING, plan.members + ++joined, false);
      group.ifPresent(
          known ->
              Await.until(
                  "process " + joiner + " to join the group",
                  plan.timeLimit,
                  () -> !processes.isAlive(joiner) || !before.containsAll(known.members().ids())));
    }
  }

  /** Takes the dead out of their groups, reads what they left, and then replaces them. */
  Optional<Supervisor.Task> toDeaths(SubjectCheck check) {
    List<ProcessState> all =
        ledger.processes().stream()
            .filter(process -> process.start.role() != Role.PRODUCER)
            .toList();
    List<ProcessState> dead =
        all.stream().filter(process -> process.exit != null && process.removal == null).toList();
    if (!dead.isEmpty()) {
      dead.forEach(check::afterEnd);
      boolean alone = ledger.live().isEmpty();
      return Optional.of(
          new Supervisor.Task(
              "that removes a dead member",
              () -> {
                for (ProcessState process : dead) {
                  boolean removed =
                      plan.removeDeadMembers
                          && unlessOutage(() -> remove(process, alone)).orElse(false);
                  postOffsets(process.number());
                  inbox.post(new Removal(Event.now(), process.number(), removed));
                }
              }));
    }
    boolean fast =
        plan.drainsFast()
            && IntStream.range(0, plan.faults.size())
                .allMatch(i -> plan.faults.get(i).isForProducer() || ledger.hasFired(i));
    return new EndRule(ledger)
        .toReplace()
        .map(
            process ->
                new Supervisor.Task(
                    "before the restart",
                    () -> {
                      if (!restarted && plan.beforeRestart != null) {
                        staging.run(plan.beforeRestart, steps);
                      }
                      restarted = true;
                      processes.start(
                          Role.REPLACEMENT,
                          process.start.member(),
                          fast && !plan.workTime.isZero());
                    }));
  }

  private boolean remove(ProcessState dead, boolean alone) {
    boolean removed = true;
    for (ClientState client : dead.clients.values()) {
      // A consumer that has closed is out of its group, unless it is static or did not get that
      // far.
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
    try {
      return Optional.of(
          answer.get(
              run.cluster.brokers().anyRunning() ? OUTAGE_LIMIT.toMillis() : 0,
              TimeUnit.MILLISECONDS));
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
            .max(
                Comparator.comparingLong(ProcessState::held)
                    .thenComparingLong(Reactions::lastFetch))
            .ifPresent(victim -> processes.counters.aim(index, victim.number()));
      }
    }
    // Where time matters, not before the newest process has its place: the start would slow its
    // join.
    ProcessState newest = live.isEmpty() ? null : live.get(live.size() - 1);
    if (newest != null
        && newest.number() > sparesAfter
        && newest.start.role() != Role.PRODUCER
        && (plan.workTime.isZero()
            || ledger
                .readers(newest)
                .anyMatch(
                    client ->
                        client.positions.values().stream().anyMatch(position -> position >= 0)))) {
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
