package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** How consumers' positions moved in one partition, other than by fetching. */
final class Positions {
  /**
   * A move forward over the offsets from {@code from} up to {@code to}.
   *
   * @param seek the method that was called; empty if the client reset its position by itself
   * @param committed the group's commit at the time, or -1
   */
  record Jump(long time, int process, long from, long to, String seek, long committed) {}

  private final List<Jump> jumps = new ArrayList<>();

  /** By process: its position, or where it would have begun while that is not yet known. */
  private final Map<Integer, Long> positions = new HashMap<>();

  private final Map<Integer, String> pendingSeeks = new HashMap<>();
  private final Set<Integer> unplaced = new HashSet<>();
  private final RecordSet expected;
  private long committed = -1;
  private int lastProcess;

  Positions(History history, int partition) {
    this.expected = history.expected();
    long stop = history.stopTime();
    history.events().stream()
        .filter(event -> event.partition() == partition && event.time() < stop)
        .forEach(this::take);
  }

  private void take(Event event) {
    int process = event.process();
    switch (event.kind()) {
      case COMMIT -> committed = event.offset();
      case ASSIGN -> {
        positions.remove(process);
        unplaced.add(process);
      }
      case REVOKE -> positions.remove(process);
      case SEEK -> {
        pendingSeeks.put(process, event.text());
        moveTo(event);
      }
      case POSITION -> moveTo(event);
      case FETCH -> {
        moveTo(event);
        positions.put(process, event.end());
      }
      default -> {}
    }
  }

  private void moveTo(Event event) {
    if (event.offset() < 0) {
      return;
    }
    int process = event.process();
    long from = positions.getOrDefault(process, Math.max(0, committed));
    String seek = Objects.toString(pendingSeeks.remove(process), "");
    // Stepping over transaction markers and aborted records is no jump.
    if (event.offset() > from && expected.anyIn(event.partition(), from, event.offset())) {
      jumps.add(new Jump(event.time(), process, from, event.offset(), seek, committed));
    }
    positions.put(process, event.offset());
    unplaced.remove(process);
    lastProcess = process;
  }

  List<Jump> jumps() {
    return jumps;
  }

  /** What the last process to hold the partition jumped over, as the next one would too. */
  Stream<Jump> jumpsOfLastProcess() {
    long position = positions.getOrDefault(lastProcess, Long.MAX_VALUE);
    return jumps.stream()
        .filter(
            jump ->
                jump.process() == lastProcess
                    && jump.to() <= position
                    && (!jump.seek().isEmpty() || jump.committed() < 0));
  }

  /** The lowest position that one of these processes had when the run ended. */
  long lowestAtEnd(Set<Integer> processes) {
    return processes.stream()
        .filter(process -> !unplaced.contains(process))
        .mapToLong(process -> positions.getOrDefault(process, Long.MAX_VALUE))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
