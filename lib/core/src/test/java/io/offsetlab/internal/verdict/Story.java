package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordEvents;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes a consumer's history by hand, a millisecond an event. */
public final class Story {
  private final List<Event> events = new ArrayList<>();
  private final RecordEvents.Builder recordEvents = new RecordEvents.Builder();
  private final List<Firing> firings = new ArrayList<>();
  private final int records;
  final long[] committed;
  final long[] positions;
  private long time = 1_000_000_000L;
  private int process;

  public Story(int partitions, int recordsInEach) {
    records = recordsInEach;
    committed = new long[partitions];
    positions = new long[partitions];
    Arrays.fill(committed, -1);
    start("first");
  }

  private void start(String role) {
    process++;
    add(Kind.START, -1, -1, -1, role);
    add(Kind.POLL, -1, -1, -1, "");
    for (int partition = 0; partition < positions.length; partition++) {
      positions[partition] = Math.max(0, committed[partition]);
      add(Kind.ASSIGN, partition, -1, -1, "");
      add(Kind.POSITION, partition, positions[partition], -1, "");
    }
  }

  void add(Kind kind, int partition, long offset, long end, String text) {
    time += 1_000_000;
    Event event =
        new Event(kind, time, kind == Kind.COMMIT ? 0 : process, 0, partition, offset, end, text);
    if (kind.isPerRecord()) {
      recordEvents.add(event);
    } else {
      events.add(event);
    }
  }

  public Story fetch(int partition, int count) {
    long end = Math.min(records, positions[partition] + count);
    if (end > positions[partition]) {
      add(Kind.FETCH, partition, positions[partition], end, "");
      positions[partition] = end;
    }
    return this;
  }

  public Story process(int partition, long first, long end) {
    LongStream.range(first, end).forEach(offset -> add(Kind.DONE, partition, offset, -1, ""));
    return this;
  }

  public Story commit(int partition, long offset) {
    add(Kind.COMMIT_CALL, partition, offset, -1, "commitSync()");
    add(Kind.COMMIT, partition, offset, -1, "");
    committed[partition] = offset;
    return this;
  }

  public Story halt() {
    firings.add(new Firing(time + 1, process, "halt", "halt", offsets()));
    add(Kind.EXIT, -1, -1, -1, "was halted");
    start("replacement");
    return this;
  }

  private List<PartitionOffsets> offsets() {
    return IntStream.range(0, committed.length)
        .mapToObj(partition -> new PartitionOffsets(partition, 0, records, committed[partition]))
        .toList();
  }

  public History end(Ending ending) {
    add(Kind.STOP, -1, -1, -1, "");
    add(Kind.EXIT, -1, -1, -1, "was stopped by the lab");
    RecordSet.Builder expected = new RecordSet.Builder();
    IntStream.range(0, committed.length).forEach(partition -> expected.add(partition, 0, records));
    Setup setup =
        new Setup(
            "story",
            "topic",
            "group",
            "earliest",
            false,
            List.of(),
            "it was done",
            List.of(),
            Map.of());
    return new History(
        setup,
        events,
        recordEvents.build(),
        expected.build(),
        firings,
        List.of(),
        offsets(),
        ending,
        Optional.empty(),
        Optional.empty());
  }
}
