package io.offsetlab.internal.experiment;

import io.offsetlab.internal.child.FaultSpec;
import io.offsetlab.internal.child.FaultSpec.Action;
import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.cluster.Group;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.support.Await;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the consumer, does the lab's part of each fault, replaces what dies, and drains the topic.
 */
final class ConsumerPhase {
  private static final int FRUITLESS_RESTARTS = 3;

  /** After so many firings a repeating fault is no longer a sign of progress. */
  private static final int FRUITFUL_FIRINGS = 3;

  private static final Duration TICK = Duration.ofMillis(3);
  private static final Duration JOIN_LIMIT = Duration.ofSeconds(60);
  private static final Duration STOP_GRACE = Duration.ofSeconds(15);

  private final Arena arena;
  private final Plan plan;
  private final Chronicle chronicle;
  private final Subject subject;
  private final Crew crew;
  private final CommitFeed commits;
  private final SideTopics sideTopics;
  private final Progress progress;
  private final SubjectCheck check;
  private final Deque<Map.Entry<Life, Event>> firings = new ArrayDeque<>();
  private final Map<Long, Integer> timesFired = new HashMap<>();
  private Life newest;
  private long committedTotal;
  private int joined;
  private int fruitless;
  private boolean restarted;
  private boolean spareWanted;

  /** Starts the first processes. */
  ConsumerPhase(
      Arena arena, Subject subject, Crew crew, CommitFeed commits, @Nullable SinkReader sink) {
    this.arena = arena;
    this.plan = arena.plan();
    this.chronicle = arena.chronicle();
    this.subject = subject;
    this.crew = crew;
    this.commits = commits;
    this.sideTopics = new SideTopics(arena, this::foundInSideTopic);
    this.progress = new Progress(arena, crew, sideTopics, sink);
    this.check = new SubjectCheck(arena, crew, subject);
    this.newest = crew.start("first", 1, plan.workTime);
    this.spareWanted = true;
  }

  /** Calls {@code onTick} now and then, and returns once every process has ended. */
  Ending run(Runnable onTick) {
    for (int member = 2; member <= plan.members; member++) {
      start("first", member, plan.workTime);
    }
    Ending ending = Ending.RUNNING;
    while (ending == Ending.RUNNING) {
      Await.pause(TICK);
      List<Life> ended = crew.read(this::take);
      while (!firings.isEmpty()) {
        Map.Entry<Life, Event> firing = firings.remove();
        fire(firing.getKey(), firing.getValue());
      }
      ended.forEach(this::replace);
      check.whileRunning();
      prepareSpare();
      commits.tick(crew.now());
      onTick.run();
      ending = fruitless > FRUITLESS_RESTARTS ? Ending.RESTARTS : progress.ending();
    }
    finish(ending);
    return ending;
  }

  private void take(Life life, Event event) {
    if (event.partition() >= Orders.PARTITIONS_PER_TOPIC) {
      if (event.kind().isPerRecord()) {
        sideTopics.original(event).ifPresent(original -> take(life, original));
      }
      return;
    }
    chronicle.add(event);
    progress.take(life, event, crew.now());
    check.take(life, event);
    if (event.is(Kind.FAULT)) {
      PlannedFault fault = crew.faultOf(event);
      if (fault.spec().action().isCrash()) {
        life.doom = fault;
        life.doomTime = event.time();
      }
      firings.add(Map.entry(life, event));
    }
  }

  private void foundInSideTopic(Event event) {
    chronicle.add(event);
    if (event.is(Kind.SKIP)) {
      progress.deadLettered(event);
    }
  }

  /**
   * The process waits at the fault until it is released. A crash is read once the process is dead.
   */
  private void fire(Life life, Event firing) {
    PlannedFault fault = crew.faultOf(firing);
    FaultSpec spec = fault.spec();
    boolean fruitful = timesFired.merge(firing.offset(), 1, Integer::sum) <= FRUITFUL_FIRINGS;
    life.madeProgress |= !spec.everyTime();
    progress.moved(firing.time());
    if (spec.action().isCrash()) {
      life.child.kill();
      return;
    }
    chronicle.fired(fault, firing.time(), life.number, arena.offsets());
    switch (spec.action()) {
      case TERMINATE -> {
        life.doom = fault;
        life.killAt = crew.now().plus(spec.length());
        life.child.terminate();
      }
      case MEMBER_JOINS -> addMember(life);
      case STEP -> {
        arena.perform(fault.step(), "\"" + fault.label() + "\"");
        arena.scan();
      }
      default -> {}
    }
    crew.release(firing);
    if (fruitful) {
      progress.advanced(
          crew.now().plus(spec.action() == Action.STALL ? spec.length() : Duration.ZERO));
    }
  }

  /** Returns once the coordinator knows of the newcomer, so that it joins at the chosen record. */
  private void addMember(Life waiting) {
    if (crew.alive().size() >= Limits.MEMBERS) {
      return;
    }
    Set<String> before = arena.group().membership().members();
    Life joiner = start("joining", plan.members + ++joined, plan.workTime);
    if (waiting.readers(arena.topic().name()).anyMatch(client -> client.byGroup)) {
      Await.until(
          "process " + joiner.number + " to join the group",
          JOIN_LIMIT,
          () ->
              !joiner.child.isAlive() || !before.containsAll(arena.group().membership().members()));
    }
  }

  private void replace(Life dead) {
    check.afterEnd(dead);
    removeMembers(dead);
    List<PartitionOffsets> offsets = arena.offsets();
    if (dead.doom != null && dead.doom.spec().action().isCrash()) {
      chronicle.fired(dead.doom, dead.doomTime, dead.number, offsets);
    }
    long total = offsets.stream().mapToLong(partition -> Math.max(0, partition.committed())).sum();
    // The first process is no restart, so its end only opens the count.
    fruitless = dead.madeProgress || total > committedTotal ? 1 : fruitless + 1;
    committedTotal = Math.max(committedTotal, total);
    if (fruitless > FRUITLESS_RESTARTS) {
      return;
    }
    if (!restarted && plan.beforeRestart != null) {
      commits.refresh();
      arena.perform(plan.beforeRestart, "before the restart");
      arena.scan();
    }
    restarted = true;
    boolean fast =
        plan.drainsFast() && plan.consumerFaults().stream().allMatch(chronicle::hasFired);
    start("replacement", dead.member, fast ? Duration.ZERO : plan.workTime);
  }

  private void removeMembers(Life dead) {
    boolean removed = plan.removeDeadMembers;
    if (removed && crew.alive().isEmpty()) {
      progress.groups().forEach(group -> arena.cluster().group(group).removeAllMembers());
    } else if (removed) {
      for (Life.Client client : dead.clients.values()) {
        Group group =
            arena.cluster().group(client.settings.getOrDefault("group.id", arena.group().name()));
        removed &=
            !client.byGroup || (!client.member.isEmpty() && group.removeMember(client.member));
      }
    }
    if (!removed) {
      progress.awaitDeadMember();
    }
  }

  private Life start(String role, int member, Duration workTime) {
    newest = crew.start(role, member, workTime);
    spareWanted = true;
    progress.advanced(crew.now());
    progress.moved(Event.now());
    return newest;
  }

  /**
   * Where time matters, not before the newest process has its partitions: the start would slow its
   * join.
   */
  private void prepareSpare() {
    boolean placed =
        newest.clients.values().stream()
            .anyMatch(
                client -> client.positions.values().stream().anyMatch(position -> position >= 0));
    if (spareWanted && (placed || plan.workTime.isZero())) {
      spareWanted = false;
      subject.prepare(arena.site());
    }
  }

  private void finish(Ending ending) {
    List<Life> last = crew.alive();
    crew.stop(
        STOP_GRACE,
        (life, event) -> {
          take(life, event);
          while (!firings.isEmpty()) {
            // It fired as the run ended, too late to count.
            crew.release(firings.remove().getValue());
          }
        });
    last.forEach(check::afterEnd);
    check.afterRun(newest);
    if (ending == Ending.BUSY && !newest.polled) {
      chronicle.add(
          Kind.NOTE,
          newest.number,
          "Process " + newest.number + " never polled." + crew.lastOutput(newest));
    }
    sideTopics.refresh();
    sideTopics.waiting(progress.groups()).forEach(chronicle::add);
    progress.groups().forEach(group -> arena.cluster().group(group).removeAllMembers());
  }
}
