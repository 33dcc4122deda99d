package io.offsetlab.internal.explore;

import io.offsetlab.internal.cluster.Backend;
import io.offsetlab.internal.explore.Point.Row;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlannedFault;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Chooses the faults that can matter at the points which the run with no fault passed. */
final class PointFinder {
  private static final Duration MARGIN = Duration.ofMillis(500);
  private static final Duration OUTAGE = Duration.ofSeconds(2);
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** How long an effect is held for a commit that comes on a timer of the subject's own. */
  private static final Duration USUAL_WAIT = Duration.ofSeconds(6);

  private static final Duration CHECKPOINT_WAIT = Duration.ofSeconds(3);
  private static final Duration RARE_COMMIT_WAIT = Duration.ofSeconds(35);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(65);
  private static final Duration LONGEST_STALL = Duration.ofSeconds(10);

  private static final int PASSES_IN_A_RECORD = 4;
  private static final String TOO_RARE =
      ", and the lab cannot wait that long for a commit. Lower its interval to a minute or less.";
  private static final FaultSpec HALT = FaultSpec.of(Action.HALT);
  private static final FaultSpec SIGTERM = FaultSpec.of(Action.TERMINATE, GRACE);
  private static final FaultSpec THROW = FaultSpec.of(Action.EXCEPTION);

  private final Points points = new Points();

  private PointFinder() {}

  static Points find(Baseline run, Plan plan, Backend backend) {
    PointFinder finder = new PointFinder();
    finder.addAll(run, plan, backend);
    return finder.points;
  }

  private void addAll(Baseline run, Plan plan, Backend backend) {
    if (run.effects == 0) {
      points.obstacles.add(
          "No effect was seen, so there is no point to try. Pass each record to work.process.");
      return;
    }
    atRecords(run, Kind.KILL_AFTER_EFFECT, n -> List.of(after(HALT, n)));
    atRecords(run, Kind.SIGTERM, n -> List.of(after(SIGTERM, n)));

    if (run.isCommand) {
      atRecords(run, Kind.SIGINT, n -> List.of(after(FaultSpec.of(Action.INTERRUPT, GRACE), n)));
    }
    if (run.holdsEffects) {
      atRecords(run, Kind.KILL_BEFORE_EFFECT, n -> List.of(before(HALT, n)));
      insideEffects(run, plan);
      atBackgroundCommits(run);
      atRecords(run, Kind.EXCEPTION, n -> List.of(before(THROW, n)));
      afterDelays(run, plan);
      // The batch that a poll returns after the signal may fill the buffer, or may be the one left
      // in it.
      withBuffer(run, Kind.SIGTERM, 1, n -> List.of(SIGTERM.when(Trigger.AFTER_BATCHES, n)));
    } else {
      Stream.of(
              Kind.KILL_BEFORE_EFFECT,
              Kind.KILL_INSIDE_EFFECT,
              Kind.KILL_AFTER_BACKGROUND_COMMIT,
              Kind.EXCEPTION,
              Kind.KILL_AFTER_DELAY)
          .forEach(
              kind ->
                  points.notAllowed.put(
                      kind,
                      "with a sink alone the lab cannot hold an effect; that needs "
                          + (run.isCommand ? "a POST to OFFSETLAB_EFFECT" : "a handler")));
      requireCommitInWork(run);
    }
    atCommits(run, backend);
    if (run.shares()) {
      atLocks(run);
    }
    inTheGroup(run, plan, backend);
    if (backend.allowsProxy()) {
      atRecords(run, Kind.OUTAGE, n -> List.of(near(run, FaultSpec.of(Action.OUTAGE, OUTAGE), n)));
    } else {
      points.notAllowed.put(Kind.OUTAGE, noProxy(backend));
    }
    List<FaultSpec> second = run.holdsEffects ? List.of(HALT, SIGTERM, THROW) : List.of();
    if (second.isEmpty()) {
      return;
    }
    points.add(
        new Row(Kind.SECOND_FAULT, "after a restart", false),
        run.effects - 1,
        records(run),
        n -> n,
        n -> List.of(after(HALT, n), after(second.get((int) (n % second.size())), n + 1)));
  }

  /** With no effect to hold, a commit that runs ahead shows only if it falls inside the work. */
  private void requireCommitInWork(Baseline run) {
    // A commit that comes later when the work is longer waits for it, and is no timer's.
    boolean commitsAfterLongWork =
        !run.commits.isEmpty()
            && run.outlastsEarlierCommit
            && run.workTime.compareTo(USUAL_WAIT) >= 0;
    if (run.commitsInWork
        || (!run.takesCheckpoints() && (run.commitsInParts || commitsAfterLongWork))) {
      return;
    }
    points.obstacles.add(
        "No "
            + (run.takesCheckpoints() ? "checkpoint" : "commit")
            + " was seen to fall inside its work, so a crash after one was not tried. "
            + (run.isCommand ? "POST each effect to OFFSETLAB_EFFECT" : "Name its handler")
            + ", raise .records(n), or leave their number to the lab.");
  }

  private static FaultSpec before(FaultSpec fault, long record) {
    return fault.when(Trigger.BEFORE_RECORD, record);
  }

  private static FaultSpec after(FaultSpec fault, long record) {
    return fault.when(Trigger.AFTER_RECORDS, record);
  }

  private static FaultSpec near(Baseline run, FaultSpec fault, long record) {
    return run.holdsEffects ? before(fault, record) : after(fault, record);
  }

  private static String noProxy(Backend backend) {
    return "the lab has no proxy in front of " + backend.name();
  }

  private static List<Long> records(Baseline run) {
    return List.of((run.batchStart + run.batchEnd) / 2, run.batchStart, run.batchEnd);
  }

  private void atRecords(Baseline run, Kind kind, LongFunction<List<FaultSpec>> faults) {
    points.add(new Row(kind, "", true), run.effects, records(run), n -> n, faults);
  }

  private void atSite(Row row, Baseline.Site site, FaultSpec fault, List<Long> chosen) {
    // One line, as in a helper, may make several of a record's writes.
    long first =
        chosen.isEmpty() || site.soundsLikeRead() || row.kind() != Kind.KILL_INSIDE_EFFECT
            ? 0
            : chosen.get(0);
    List<Long> always =
        first == 0
            ? List.of()
            : LongStream.rangeClosed(first, site.records().size())
                .limit(PASSES_IN_A_RECORD)
                .filter(
                    n ->
                        site.records().get((int) n - 1).equals(site.records().get((int) first - 1)))
                .boxed()
                .toList();
    points.add(
        row,
        site.records().size(),
        chosen,
        always,
        n -> site.records().get((int) n - 1),
        n -> List.of(fault.when(site.trigger(), 0, n, site.place())));
  }

  private static String name(Baseline.Site site) {
    return site.trigger() == Trigger.AT_POINT
        ? '"' + site.place() + '"'
        : PlannedFault.shortCall(site.place());
  }

  private void insideEffects(Baseline run, Plan plan) {
    if (run.isCommand) {
      points.notAllowed.put(Kind.KILL_INSIDE_EFFECT, "the lab does not look inside a command");
      return;
    } else if (plan.program != null && plan.sink == null) {
      points.notAllowed.put(
          Kind.KILL_INSIDE_EFFECT,
          "a crash inside the handler was not judged, as only a sink can tell what it had done; add"
              + " .sink(...)");
      return;
    } else if (run.sites.isEmpty()) {
      points.notAllowed.put(
          Kind.KILL_INSIDE_EFFECT,
          plan.program != null
              ? "the handler's own code made no call"
              : "the loop marks no place with work.point(name)");
    } else if (plan.sink == null) {
      points.notes.add(
          "With no sink, a record counted when work.process returned for it, whatever a crash"
              + " inside its effect had left undone.");
    }
    for (Baseline.Site site :
        run.sites.stream().sorted(Comparator.comparing(Baseline.Site::soundsLikeRead)).toList()) {
      List<Long> chosen = records(run).stream().map(record -> passAt(site, record)).toList();
      Row row =
          new Row(
              Kind.KILL_INSIDE_EFFECT,
              site.mayWrite() ? name(site) : "calls that work in memory",
              site.mayWrite());
      atSite(row, site, HALT, site.mayWrite() ? chosen : List.of());
    }
  }

  /**
   * The number of a site's first pass for a record, or for the batch or the nearest record before
   * it.
   */
  private static long passAt(Baseline.Site site, long record) {
    long nearest =
        site.records().stream()
            .filter(each -> each <= record)
            .reduce(Math::max)
            .orElse(site.records().get(0));
    return site.records().indexOf(nearest) + 1L;
  }

  private void atBackgroundCommits(Baseline run) {
    Optional<Baseline.Site> worker =
        run.sites.stream().filter(site -> site.handedOff() && !run.handsOff).findFirst();
    boolean handsOff = run.handsOff || worker.isPresent();
    Duration wait =
        run.commitInterval()
            .map(
                interval ->
                    interval.plus(run.takesCheckpoints() ? CHECKPOINT_WAIT : MARGIN.plus(MARGIN)))
            .orElse(run.commits.isEmpty() ? RARE_COMMIT_WAIT : USUAL_WAIT);
    if (handsOff && wait.compareTo(LONGEST_WAIT) > 0) {
      points.obstacles.add("It works on other threads, and commits by the clock" + TOO_RARE);
      return;
    }
    // Only the new protocol's own thread can commit while the one that polls is held.
    boolean mayCommit = run.handsOff || (!run.isClassic() && run.autoCommitInterval().isPresent());
    FaultSpec held =
        HALT.afterNextCommit(mayCommit ? Collections.min(List.of(wait, LONGEST_WAIT)) : MARGIN);
    atRecords(run, Kind.KILL_AFTER_BACKGROUND_COMMIT, n -> List.of(before(held, n)));
    worker.ifPresent(
        site ->
            atSite(
                new Row(Kind.KILL_AFTER_BACKGROUND_COMMIT, name(site), true),
                site,
                HALT.afterNextCommit(wait),
                List.of(1L)));
  }

  /**
   * A commit that the thread which polls makes by the clock comes only once something has been
   * slow.
   */
  private void afterDelays(Baseline run, Plan plan) {
    // Kafka Streams and Flink commit between two records, once their interval has passed.
    Duration slow =
        run.commitInterval()
            .map(MARGIN::plus)
            .filter(time -> run.autoCommitInterval().isEmpty() && time.compareTo(USUAL_WAIT) > 0)
            .orElse(USUAL_WAIT);
    if (slow.compareTo(LONGEST_WAIT) > 0) {
      points.obstacles.add("It commits by the clock" + TOO_RARE);
      return;
    }
    FaultSpec slowRecord = FaultSpec.of(Action.STALL, slow);
    // A checkpoint is written in the background, and its commit waits for the thread that is held.
    FaultSpec held = HALT.afterNextCommit(run.takesCheckpoints() ? CHECKPOINT_WAIT : MARGIN);
    points.add(
        new Row(Kind.KILL_AFTER_DELAY, "", true),
        run.effects - 1,
        records(run),
        n -> n,
        n -> List.of(before(slowRecord, n), before(held, n + 1)));
    Duration wait = run.autoCommitInterval().map(MARGIN::plus).orElse(USUAL_WAIT);
    LongFunction<List<FaultSpec>> slowPoll =
        n ->
            List.of(
                FaultSpec.of(Action.STALL, wait).when(Trigger.AFTER_BATCHES, n),
                before(held, run.batches.get((int) n - 1) + 1));
    // What a handler has put into a buffer of its own, only the sink shows.
    long withNext = run.batches.stream().filter(effects -> effects < run.effects).count();
    if (!run.handsOff && !run.buffering.isEmpty() && wait.compareTo(LONGEST_WAIT) > 0) {
      points.obstacles.add("It keeps records across polls under auto-commit" + TOO_RARE);
    } else if (!run.buffering.isEmpty()) {
      withBuffer(run, Kind.KILL_AFTER_DELAY, 0, slowPoll);
    } else if (plan.sink != null
        && run.autoCommitInterval().isPresent()
        && wait.compareTo(LONGEST_STALL) <= 0) {
      points.add(
          new Row(Kind.KILL_AFTER_DELAY, "at a poll", true),
          withNext,
          List.of(1L),
          n -> run.batches.get((int) n - 1),
          slowPoll);
    }
  }

  /**
   * At the polls that it makes with records in a buffer, and at so many polls before the last of
   * them.
   */
  private void withBuffer(
      Baseline run, Kind kind, int earlier, LongFunction<List<FaultSpec>> faults) {
    if (run.holdsEffects && !run.handsOff && !run.buffering.isEmpty()) {
      long last = run.buffering.get(run.buffering.size() - 1);
      List<Long> chosen =
          List.of(run.buffering.get(run.buffering.size() / 2), run.buffering.get(0), last);
      points.add(
          new Row(kind, "with records in a buffer", true),
          last,
          chosen,
          earlier == 0 ? List.of() : List.of(last, last - earlier),
          n -> run.batches.get((int) n - 1) + 1,
          faults);
    }
  }

  private void atCommits(Baseline run, Backend backend) {
    Map<Kind, FaultSpec> faults = new EnumMap<>(Kind.class);
    faults.put(Kind.KILL_BEFORE_COMMIT, HALT);
    faults.put(Kind.KILL_AFTER_COMMIT, HALT.afterNextCommit(USUAL_WAIT));
    // Any other error would be fatal to a transaction's producer, and hide what follows an abort.
    faults.put(
        Kind.COMMIT_THROWS,
        FaultSpec.refusal(
            run.transactional ? "GROUP_AUTHORIZATION_FAILED" : "UNKNOWN_SERVER_ERROR"));
    // Elsewhere no error alone makes a client rejoin, so the broker is given a real reason.
    faults.put(
        Kind.COMMIT_REJOINS,
        run.isClassic() && !run.transactional
            ? FaultSpec.refusal("REBALANCE_IN_PROGRESS")
            : FaultSpec.of(Action.EVICT));
    faults.put(Kind.COMMIT_TIMES_OUT, FaultSpec.of(Action.TIME_OUT));
    if (run.shares()) {
      faults.keySet().retainAll(Set.of(Kind.KILL_BEFORE_COMMIT, Kind.KILL_AFTER_COMMIT));
      faults.put(Kind.ACKNOWLEDGEMENT_DROPPED, FaultSpec.of(Action.DROP_REQUEST));
    }
    Optional<Duration> interval =
        run.commitInterval().filter(time -> time.compareTo(LONGEST_STALL) <= 0);
    long last = run.commits.size();
    faults.forEach(
        (kind, fault) -> {
          if (!backend.allowsProxy()) {
            points.notAllowed.put(kind, noProxy(backend));
          } else if (run.takesCheckpoints() && last < 2) {
            points.notAllowed.put(
                kind,
                "Flink keeps its place in checkpoints, and its commits came too late to matter");
          } else if (kind == Kind.COMMIT_TIMES_OUT && run.isCommand) {
            points.notAllowed.put(kind, "the lab cannot shorten a command's timeouts");
          } else if (kind == Kind.COMMIT_REJOINS && !run.subscribes) {
            points.notAllowed.put(kind, whyNoGroup());
          } else if (fault.action() == Action.EVICT && !backend.allowsEviction()) {
            points.notAllowed.put(kind, whyNoEviction());
          } else if (interval.isPresent()
              && last < 2
              && run.holdsEffects
              && !(run.isCommand && last > 0)) {
            // The work is over before the timer is due, so a stall brings a commit into it.
            FaultSpec stall = FaultSpec.of(Action.STALL, interval.get().plus(MARGIN));
            atRecords(run, kind, n -> List.of(before(stall, n), fault.when(Trigger.AT_COMMIT, 1)));
          } else if (last == 0) {
            points.notAllowed.put(
                kind,
                "it made no commit while it worked; if it has a timer for them, raise .records(n)"
                    + " or .workTime(...)");
          } else {
            points.add(
                new Row(kind, "", true),
                last,
                List.of(middleCommit(run), 1L, last),
                n -> Math.max(1, run.commits.get((int) n - 1)),
                n -> List.of(fault.when(Trigger.AT_COMMIT, n)));
          }
        });
  }

  private void atLocks(Baseline run) {
    points.notes.add(
        "In a share group, each request with acknowledgements counts as a commit. A record that"
            + " fails at every delivery was not tried: at the limit, the broker gives up on it.");
    if (run.holdsEffects) {
      FaultSpec stall = FaultSpec.of(Action.STALL, run.lock.plus(MARGIN));
      // Each of them takes as long as the lock.
      points.add(
          new Row(Kind.LOCK_RUNS_OUT, "", true),
          1,
          List.of(1L),
          n -> records(run).get(0),
          n -> List.of(before(stall, records(run).get(0))));
    } else {
      points.notAllowed.put(
          Kind.LOCK_RUNS_OUT,
          "with a sink alone the lab cannot hold an effect; that needs a handler");
    }
  }

  /** The one that follows a batch's middle record, so long as another follows it. */
  private static long middleCommit(Baseline run) {
    long earlier = run.commits.stream().filter(effects -> effects < records(run).get(0)).count();
    return Math.max(1, Math.min(earlier + 1, run.commits.size() - 1L));
  }

  private void inTheGroup(Baseline run, Plan plan, Backend backend) {
    if (!run.subscribes) {
      Stream.of(Kind.REBALANCE, Kind.EVICTION)
          .forEach(kind -> points.notAllowed.put(kind, whyNoGroup()));
      return;
    }
    // The record stays in hand until its consumer has heard of the change.
    FaultSpec stall =
        FaultSpec.of(
            Action.STALL, Collections.min(List.of(run.heartbeat(), LONGEST_STALL)).plus(MARGIN));
    FaultSpec joins = FaultSpec.of(Action.MEMBER_JOINS);
    if (plan.members < Limits.MEMBERS) {

      atRecords(
          run,
          Kind.REBALANCE,
          n ->
              run.holdsEffects
                  ? List.of(before(joins, n), before(stall, n))
                  : List.of(after(joins, n)));
      withBuffer(
          run,
          Kind.REBALANCE,
          0,
          n -> List.of(joins.when(Trigger.AFTER_BATCHES, n), stall.when(Trigger.AFTER_BATCHES, n)));
    } else {
      points.notAllowed.put(Kind.REBALANCE, "there is no room for another member");
    }
    if (!run.shares() && !run.isEager() && plan.partitions <= plan.members) {
      points.notes.add(
          "A member that joined took no partition away. Raise .partitions(n) to move one.");
    } else if (!run.shares()
        && plan.members < Limits.MEMBERS
        && run.holdsEffects
        && !run.isCommand) {
      points.add(
          new Row(Kind.SECOND_FAULT, "kill on revoke", false),
          run.effects,
          records(run),
          n -> n,
          n -> List.of(before(joins, n), before(stall, n), HALT.when(Trigger.ON_REVOKE, 1)));
    }
    FaultSpec evict = FaultSpec.of(Action.EVICT);
    if (backend.allowsEviction()) {
      atRecords(
          run,
          Kind.EVICTION,
          n ->
              run.handsOff
                  ? List.of(before(evict, n), before(stall, n))
                  : List.of(near(run, evict, n)));
    } else {
      points.notAllowed.put(Kind.EVICTION, whyNoEviction());
    }
  }

  private static String whyNoGroup() {
    return "it assigns itself its partitions";
  }

  private static String whyNoEviction() {
    return "the lab cannot remove a member on a listener that needs a login";
  }
}
