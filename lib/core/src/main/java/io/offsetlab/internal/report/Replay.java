package io.offsetlab.internal.report;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Commits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Picks the moments of a run that are worth a row in its step-by-step replay. */
final class Replay {
  /** Batches that follow each other faster than this are told as one step. */
  private static final long QUICK_NANOS = Duration.ofMillis(150).toNanos();

  /** A step, with the sum of the group's commits just after it, or -1 if there is none. */
  record Moment(long time, int process, String step, long committed) {}

  private final List<Moment> moments = new ArrayList<>();
  private final Map<Integer, Long> committed = new HashMap<>();
  private final List<Event> batches = new ArrayList<>();

  private Replay() {}

  static List<Moment> moments(History history) {
    Replay replay = new Replay();
    Iterator<Commits.Commit> commits = new Commits(history).all().iterator();
    Stream<Event> faults =
        history.firings().stream()
            .map(firing -> Event.of(Kind.FAULT, firing.time(), firing.process(), firing.action()));
    History.merge(history.events().stream(), faults)
        .forEach(
            event -> {
              switch (event.kind()) {
                case FETCH -> replay.fetched(event);
                case COMMIT -> replay.committed(commits.next());
                case FAULT ->
                    replay.add(
                        event.time(), event.process(), event.text().toUpperCase(Locale.ROOT));
                case START -> {
                  if (!event.text().equals("first")) {
                    replay.add(
                        event.time(),
                        event.process(),
                        event.text().equals("joining") ? "a member starts" : "restart");
                  }
                }
                case STOP ->
                    replay.add(
                        event.time(),
                        history.of(Kind.START).mapToInt(Event::process).max().orElse(0),
                        "end of the run");
                default -> {}
              }
            });
    replay.flushBatches();
    return replay.moments;
  }

  private void fetched(Event fetch) {
    if (!batches.isEmpty()) {
      Event last = batches.get(batches.size() - 1);
      if (fetch.time() - last.time() > QUICK_NANOS || fetch.process() != last.process()) {
        flushBatches();
      }
    }
    batches.add(fetch);
  }

  private void committed(Commits.Commit commit) {
    flushBatches();
    if (commit.offset() < 0) {
      committed.remove(commit.partition());
    } else {
      committed.put(commit.partition(), commit.offset());
    }
    add(
        commit.time(),
        commit.process(),
        commit.offset() < 0 ? "commit deleted" : "commit: " + commit.how());
  }

  private void add(long time, int process, String step) {
    flushBatches();
    moments.add(
        new Moment(
            time,
            process,
            step,
            committed.isEmpty()
                ? -1
                : committed.values().stream().mapToLong(offset -> offset).sum()));
  }

  private void flushBatches() {
    if (batches.isEmpty()) {
      return;
    }
    RecordSet.Builder records = new RecordSet.Builder();
    batches.forEach(fetch -> records.add(fetch.partition(), fetch.offset(), fetch.end()));
    Event last = batches.get(batches.size() - 1);
    String step =
        (batches.size() == 1 ? "poll returns " : Words.number(batches.size()) + " batches return ")
            + records.build();
    batches.clear();
    add(last.time(), last.process(), step);
  }
}
