package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.verdict.Commits.Commit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the commit, reset, seek or deletion that took lost records of one partition out of the
 * group's reach.
 */
final class LossCauses {
  /**
   * Something that passed over the offsets from {@code from} up to {@code to}.
   *
   * @param kind equal for passes that one sentence can cover
   */
  private record Pass(long time, long from, long to, String kind, Supplier<String> sentence) {}

  private final History history;
  private final Commits commits;
  private final int partition;
  private final List<Pass> passes = new ArrayList<>();
  private final List<Event> fetches;

  LossCauses(History history, Commits commits, int partition) {
    this.history = history;
    this.commits = commits;
    this.partition = partition;
    this.fetches = history.of(Kind.FETCH, partition).toList();
    commits
        .of(partition)
        .forEach(
            commit ->
                passes.add(
                    new Pass(
                        commit.time(),
                        Math.max(0, commit.previous()),
                        commit.offset(),
                        "commit " + commit.process(),
                        () -> describe(commit))));
    new Positions(history, partition)
        .jumps()
        .forEach(
            jump ->
                passes.add(
                    new Pass(
                        jump.time(),
                        jump.from(),
                        jump.to(),
                        "jump " + jump.process(),
                        () -> describe(jump))));
    history
        .of(Kind.DELETE, partition)
        .forEach(
            deletion ->
                passes.add(
                    new Pass(
                        deletion.time(),
                        0,
                        deletion.offset(),
                        "deletion",
                        () ->
                            "The records before offset "
                                + deletion.offset()
                                + " were deleted "
                                + commits.when(deletion.time())
                                + ", before the group had processed them.")));
    passes.sort(Comparator.comparingLong(Pass::time));
  }

  /** The range, split wherever its cause changes. */
  List<Finding> explain(Range range) {
    Optional<Pass> first = passOver(range.first());
    Optional<Pass> last = passOver(range.end() - 1);
    if (first.isEmpty()) {
      return List.of(new Finding(Fate.LOST, RecordSet.of(range), unexplained(range.first())));
    }
    boolean oneCause = last.isPresent() && last.get().kind().equals(first.get().kind());
    long end = oneCause ? range.end() : endOfKind(first.get(), range.end());
    String sentence =
        (oneCause ? last.get() : passOver(end - 1).orElse(first.get())).sentence().get();
    List<Finding> findings =
        new ArrayList<>(
            List.of(
                new Finding(
                    Fate.LOST, RecordSet.of(new Range(partition, range.first(), end)), sentence)));
    if (end < range.end()) {
      findings.addAll(explain(new Range(partition, end, range.end())));
    }
    return findings;
  }

  private long endOfKind(Pass first, long limit) {
    long end = first.to();
    for (Pass pass : passes) {
      if (pass.kind().equals(first.kind()) && pass.from() <= end) {
        end = Math.max(end, pass.to());
      }
    }
    return Math.min(end, limit);
  }

  /** The first pass since the record was last delivered; failing that, the first of all. */
  private Optional<Pass> passOver(long offset) {
    long delivered =
        fetches.stream()
            .filter(fetch -> fetch.offset() <= offset && offset < fetch.end())
            .mapToLong(Event::time)
            .max()
            .orElse(0);
    List<Pass> over =
        passes.stream().filter(pass -> pass.from() <= offset && offset < pass.to()).toList();
    return over.stream()
        .filter(pass -> pass.time() >= delivered)
        .findFirst()
        .or(() -> over.stream().findFirst());
  }

  private String describe(Commit commit) {
    String made =
        Commits.who(commit.process())
            + " committed "
            + commit.offset()
            + " "
            + commits.when(commit.time())
            + " ("
            + commit.how()
            + ")";
    String unfinished = history.sink().isPresent() ? "in the sink" : "processed";
    Optional<Event> death =
        history
            .of(Kind.EXIT)
            .filter(exit -> exit.process() == commit.process() && exit.time() < history.stopTime())
            .findFirst();
    return death
        .map(
            exit ->
                made
                    + " before they were "
                    + unfinished
                    + ", and "
                    + exit.text()
                    + " "
                    + commits.when(history.endOf(exit))
                    + ".")
        .orElse(made + ", although they were never " + unfinished + ".");
  }

  private String describe(Positions.Jump jump) {
    String who = Commits.who(jump.process());
    if (!jump.seek().isEmpty()) {
      return who
          + " jumped over them to offset "
          + jump.to()
          + " with "
          + jump.seek()
          + " "
          + commits.when(jump.time())
          + ".";
    }
    String why =
        jump.committed() < 0
            ? " found no commit "
            : " found offset " + jump.from() + " out of range ";
    return who
        + why
        + commits.when(jump.time())
        + ", so auto.offset.reset="
        + history.setup().resetPolicy()
        + " moved it past them to offset "
        + jump.to()
        + ".";
  }

  private String unexplained(long offset) {
    boolean deleted =
        history.finalOffsets().stream()
            .anyMatch(offsets -> offsets.partition() == partition && offset < offsets.logStart());
    return deleted
        ? "The broker deleted them before the group had processed them."
        : "The group has no usable commit, so auto.offset.reset="
            + history.setup().resetPolicy()
            + " starts it beyond them.";
  }
}
