package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Where a run stood at one moment, in distinct records.
 *
 * @param queued fetched by a living process, which had not begun on them
 * @param inProgress begun and not ended
 */
public record Standing(long fetched, long processed, long queued, long inProgress) {
  /** The standing just after each of these times, which must be in order. */
  public static List<Standing> at(History history, List<Long> times) {
    Iterator<Event> events = history.allEvents().iterator();
    Tracker tracker = new Tracker();
    List<Standing> standings = new ArrayList<>();
    Event next = events.hasNext() ? events.next() : null;
    for (long time : times) {
      while (next != null && next.time() <= time) {
        tracker.take(next);
        next = events.hasNext() ? events.next() : null;
      }
      standings.add(tracker.standing());
    }
    return standings;
  }

  private static final class Tracker {
    private final RecordSet.Builder fetched = new RecordSet.Builder();
    private final RecordSet.Builder processed = new RecordSet.Builder();
    private final Map<Integer, RecordSet.Builder> queued = new HashMap<>();
    private final Map<Integer, RecordSet.Builder> begun = new HashMap<>();

    void take(Event event) {
      int partition = event.partition();
      long offset = event.offset();
      switch (event.kind()) {
        case FETCH -> {
          fetched.add(partition, offset, event.end());
          of(queued, event).add(partition, offset, event.end());
        }
        case BEGIN, EFFECT -> {
          of(queued, event).remove(partition, offset, offset + 1);
          of(begun, event).add(partition, offset);
        }
        case DONE, SKIP, FAILED -> {
          of(queued, event).remove(partition, offset, offset + 1);
          of(begun, event).remove(partition, offset, offset + 1);
          if (event.is(Kind.DONE)) {
            processed.add(partition, offset);
          }
        }
        case EXIT -> {
          queued.remove(event.process());
          begun.remove(event.process());
        }
        default -> {}
      }
    }

    private static RecordSet.Builder of(Map<Integer, RecordSet.Builder> byProcess, Event event) {
      return byProcess.computeIfAbsent(event.process(), process -> new RecordSet.Builder());
    }

    Standing standing() {
      return new Standing(fetched.count(), processed.count(), total(queued), total(begun));
    }

    private static long total(Map<Integer, RecordSet.Builder> byProcess) {
      return byProcess.values().stream().mapToLong(RecordSet.Builder::count).sum();
    }
  }
}
