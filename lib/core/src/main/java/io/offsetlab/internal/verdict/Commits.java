package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;

/** A run's commits as the broker stored them, each traced to the call that made it. */
public final class Commits {
  /**
   * One commit.
   *
   * @param offset -1 if the commit was deleted
   * @param previous the commit that it replaced, or -1
   * @param process who made it; 0 for the lab
   * @param how such as "commitSync()" or "auto-commit in poll()"
   * @param lastPoll when that process last called poll(); 0 if it never had
   */
  public record Commit(
      long time,
      int partition,
      long offset,
      long previous,
      int process,
      String how,
      long lastPoll) {}

  private record Call(int partition, long offset) {}

  private final History history;
  private final LongToDoubleFunction clock;
  private final List<Commit> all = new ArrayList<>();

  public Commits(History history) {
    this.history = history;
    this.clock = history.clock();
    Map<Call, Event> calls = new HashMap<>();
    Map<Integer, Event> lastPoll = new HashMap<>();
    Map<Integer, Integer> owners = new HashMap<>();
    Map<Integer, Long> current = new HashMap<>();
    Set<Integer> closing = new HashSet<>();
    for (Event event : history.events()) {
      switch (event.kind()) {
        case COMMIT_CALL -> calls.put(new Call(event.partition(), event.offset()), event);
        case POLL -> lastPoll.put(event.process(), event);
        case CLOSE -> closing.add(event.process());
        case FETCH, POSITION -> owners.put(event.partition(), event.process());
        case ASSIGN -> owners.putIfAbsent(event.partition(), event.process());
        case COMMIT -> {
          Event call = calls.remove(new Call(event.partition(), event.offset()));
          int process =
              call != null
                  ? call.process()
                  : event.offset() < 0 ? 0 : owners.getOrDefault(event.partition(), 0);
          String how = call != null ? call.text() : unasked(event, closing.contains(process));
          Event poll = lastPoll.get(process);
          long previous =
              Objects.requireNonNullElse(current.put(event.partition(), event.offset()), -1L);
          all.add(
              new Commit(
                  event.time(),
                  event.partition(),
                  event.offset(),
                  previous,
                  process,
                  how,
                  poll == null ? 0 : poll.time()));
        }
        default -> {}
      }
    }
  }

  private String unasked(Event commit, boolean closing) {
    if (commit.offset() < 0) {
      return "deleted";
    }
    if (!history.setup().autoCommit()) {
      return "a transaction or another client";
    }
    return closing ? "auto-commit in close()" : "auto-commit in poll()";
  }

  public List<Commit> all() {
    return all;
  }

  Stream<Commit> of(int partition) {
    return all.stream().filter(commit -> commit.partition() == partition);
  }

  Stream<Commit> backwards() {
    return all.stream()
        .filter(commit -> commit.offset() >= 0 && commit.offset() < commit.previous());
  }

  String describeBackwards(Commit commit) {
    String partition =
        history.finalOffsets().size() > 1 ? " of partition " + commit.partition() : "";
    return who(commit.process())
        + " moved the commit"
        + partition
        + " backwards, from "
        + commit.previous()
        + " to "
        + commit.offset()
        + ", "
        + when(commit.time())
        + " ("
        + commit.how()
        + ")";
  }

  static String who(int process) {
    return process == 0 ? "The lab" : "Process " + process;
  }

  /** "at 5.0 s", counted from the first batch. */
  String when(long time) {
    double seconds = clock.applyAsDouble(time);
    return seconds < -0.05 ? "before the first batch" : "at " + Words.seconds(seconds);
  }
}
