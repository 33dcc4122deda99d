package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Delete;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Finds the commit, reset, seek or deletion that took one partition's lost records out of reach.
 */
final class LossCauses {
  /**
   * Something that passed over the offsets from {@code from} up to {@code to}.
   *
   * @param kind equal for passes that one sentence can cover
   */
  private record Pass(long time, long from, long to, Object kind, Function<Range, Why> why) {
    boolean covers(long offset) {
      return from <= offset && offset < to;
    }
  }

  private final History history;
  private final Commits commits;
  private final PartitionOffsets offsets;
  private final GroupPartition partition;
  private final List<Pass> passes = new ArrayList<>();
  private final List<Fetch> fetches;

  /** By process, the end of the records that it finished, and those that it only began. */
  private final Map<Integer, Long> finishedUpTo = new HashMap<>();

  private final RecordSet begun;

  LossCauses(History history, Commits commits, Positions positions, PartitionOffsets offsets) {
    this.history = history;
    this.commits = commits;
    this.offsets = offsets;
    this.partition = offsets.partition();
    this.fetches = history.of(Fetch.class, partition).toList();
    this.begun =
        history
            .records(Phase.BEGIN)
            .plus(history.records(Phase.EFFECT))
            .minus(history.records(Phase.FAILED));
    RecordSet processed = history.ledger().processed().where(partition::equals);
    history
        .of(Phase.DONE)
        .filter(done -> processed.contains(done.log(), done.offset()))
        .forEach(done -> finishedUpTo.merge(done.process(), done.offset() + 1, Math::max));
    commits
        .of(partition)
        .forEach(
            commit ->
                passes.add(
                    new Pass(
                        commit.time(),
                        Math.max(0, commit.previous()),
                        commit.offset(),
                        commit.process(),
                        range -> describe(commit, range))));
    positions.jumps.stream()
        .filter(jump -> !jump.seek().isEmpty() || isReset(jump))
        .forEach(
            jump ->
                passes.add(
                    new Pass(
                        jump.time(),
                        jump.from(),
                        jump.to(),
                        -1 - jump.process(),
                        range -> describe(jump))));
    history
        .of(Delete.class, partition)
        .forEach(
            deletion ->
                passes.add(
                    new Pass(
                        deletion.time(),
                        0,
                        deletion.offset(),
                        Delete.class,
                        range ->
                            Why.of(
                                Cause.LOG,
                                "The records before offset %s were deleted %s, before the group had processed them."
                                    .formatted(
                                        deletion.offset(), commits.when(deletion.time()))))));
    passes.sort(Comparator.comparingLong(Pass::time));
  }

  private boolean isReset(Positions.Jump jump) {
    return jump.from() < offsets.logStart()
        || (jump.committed() < 0 && !commits.resetPolicy(partition).endsWith("earliest"));
  }

  void explain(RecordSet lost, Outcomes outcomes) {
    Map<Why, RecordSet.Builder> thrown = new LinkedHashMap<>();
    history
        .of(Phase.FAILED)
        .filter(
            failed -> !failed.detail().isEmpty() && lost.contains(failed.log(), failed.offset()))
        .forEach(
            failed ->
                thrown
                    .computeIfAbsent(
                        new Why(
                            Cause.EXCEPTION,
                            failed.process(),
                            "Their effect threw %s in process %s. "
                                .formatted(failed.detail(), failed.process())),
                        why -> new RecordSet.Builder())
                    .add(failed.log(), failed.offset()));
    thrown.forEach(
        (why, records) ->
            outcomes.addEach(
                Fate.LOST,
                records.build(),
                range ->
                    explain(
                        range,
                        (part, then) ->
                            outcomes.add(
                                Fate.LOST,
                                part,
                                new Why(why.cause(), why.process(), why.text() + then.text())))));
    outcomes.addEach(
        Fate.LOST,
        lost.minus(outcomes.records(Fate.LOST)),
        range -> explain(range, (part, why) -> outcomes.add(Fate.LOST, part, why)));
  }

  /** Splits the range wherever its cause changes. */
  private void explain(Range range, BiConsumer<RecordSet, Why> found) {
    long from = range.first();
    while (from < range.end()) {
      Pass first = passOver(range.log(), from).orElse(null);
      long end = first == null ? range.end() : first.to();
      for (Pass pass : passes) {
        end =
            first != null && pass.kind().equals(first.kind()) && pass.from() <= end
                ? Math.max(end, pass.to())
                : end;
      }
      Range part = new Range(range.log(), from, Math.min(end, range.end()));
      Pass last =
          passOver(range.log(), part.end() - 1)
              .filter(pass -> first != null && pass.kind().equals(first.kind()))
              .orElse(first);
      found.accept(RecordSet.of(part), last == null ? unexplained(part) : last.why().apply(part));
      from = part.end();
    }
  }

  /** The first pass since the record was last delivered; failing that, the first of all. */
  private Optional<Pass> passOver(Log log, long offset) {
    long delivered = lastDelivery(log, offset);
    List<Pass> over = passes.stream().filter(pass -> pass.covers(offset)).toList();
    return over.stream()
        .filter(pass -> pass.time() >= delivered)
        .findFirst()
        .or(() -> over.stream().findFirst());
  }

  private long lastDelivery(Log log, long offset) {
    return fetches.stream()
        .filter(
            fetch -> fetch.log().equals(log) && fetch.offset() <= offset && offset < fetch.end())
        .mapToLong(Event::time)
        .max()
        .orElse(0);
  }

  /** A death is blamed only for records that its process had not already gone past. */
  private Why describe(Commits.Traced commit, Range range) {
    String made =
        "%s committed %s %s (%s)"
            .formatted(
                Phrases.who(commit.process()),
                commit.offset(),
                commits.when(commit.time()),
                commit.how());
    boolean delivered = lastDelivery(range.log(), range.first()) > 0;
    if (!delivered
        && history.ledger().owed().between(partition, range.first(), range.first() + 1).count()
            > 1) {
      return new Why(
          Cause.LOG,
          commit.process(),
          made
              + ". The log was then truncated, and these took offsets that the commit had passed.");
    }
    String unfinished = history.setup().hasSink() ? "in the sink" : "processed";
    boolean inLine =
        range.end() > finishedUpTo.getOrDefault(commit.process(), 0L)
            || begun.contains(range.log(), range.first());
    return history
        .of(Exit.class)
        .filter(
            exit ->
                delivered
                    && inLine
                    && exit.process() == commit.process()
                    && exit.time() < history.stop().time())
        .findFirst()
        .map(
            exit ->
                new Why(
                    exit.death() == Death.THREW ? Cause.EXCEPTION : Cause.CRASH,
                    exit.process(),
                    "%s before they were %s, and %s %s."
                        .formatted(
                            made,
                            unfinished,
                            Phrases.death(exit),
                            commits.when(history.endOf(exit)))))
        .orElse(
            new Why(
                Cause.COMMIT,
                commit.process(),
                made + ", although they were never " + unfinished + "."));
  }

  private Why describe(Positions.Jump jump) {
    String who = Phrases.who(jump.process());
    if (!jump.seek().isEmpty()) {
      return new Why(
          Cause.SEEK,
          jump.process(),
          "%s jumped over them to offset %s with %s %s."
              .formatted(who, jump.to(), jump.seek(), commits.when(jump.time())));
    }
    String found = jump.committed() < 0 ? "no commit" : "offset " + jump.from() + " out of range";
    return new Why(
        Cause.RESET,
        jump.process(),
        "%s found %s %s, so %s moved it past them to offset %s."
            .formatted(
                who, found, commits.when(jump.time()), commits.resetPolicy(partition), jump.to()));
  }

  private Why unexplained(Range range) {
    return range.first() < offsets.logStart()
        ? Why.of(Cause.LOG, "The broker deleted them before the group had processed them.")
        : Why.of(
            Cause.UNKNOWN,
            "The group is past them. The cause is unknown: the lab saw no commit, seek or reset"
                + " pass over them.");
  }
}
