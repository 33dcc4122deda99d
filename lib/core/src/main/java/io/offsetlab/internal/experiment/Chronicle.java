package io.offsetlab.internal.experiment;

import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordEvents;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.history.SinkContents;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The history of a run as it is being written. Any thread may add to it. */
final class Chronicle {
  private static final int PROCESSES_IN_HISTORY = Short.MAX_VALUE;

  private final Secrets secrets;
  private final List<Event> events = new ArrayList<>();
  private final RecordEvents.Builder recordEvents = new RecordEvents.Builder();
  private final List<Firing> firings = new ArrayList<>();
  private final Set<PlannedFault> fired = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, Object> lastSeen = new HashMap<>();
  private int processes;

  Chronicle(Secrets secrets) {
    this.secrets = secrets;
  }

  Secrets secrets() {
    return secrets;
  }

  synchronized int nextProcessNumber() {
    return Limits.between("The number of processes", ++processes, 1, PROCESSES_IN_HISTORY);
  }

  synchronized void add(Event event) {
    if (event.kind().isPerRecord()) {
      recordEvents.add(event);
    } else if (event.is(Kind.THREW) || event.is(Kind.NOTE) || event.is(Kind.EXIT)) {
      events.add(Event.of(event.kind(), event.time(), event.process(), secrets.hide(event.text())));
    } else if (!event.is(Kind.IDLE) && !event.is(Kind.BUSY) && !event.is(Kind.FAULT)) {
      events.add(event);
    }
  }

  void add(Kind kind, int process, String text) {
    add(Event.of(kind, Event.now(), process, text));
  }

  /**
   * Adds an event about partition 0's replicas, unless the last one about its subject said the
   * same.
   */
  synchronized void changed(Kind kind, int broker, long offset, String text) {
    List<Object> value = List.of(broker, offset, text);
    if (!value.equals(lastSeen.put(kind == Kind.LOG_END ? "log " + broker : kind.name(), value))) {
      add(new Event(kind, Event.now(), 0, broker, 0, offset, -1, text));
    }
  }

  void saw(Brokers.Replicas replicas) {
    changed(Kind.ISR, -1, -1, replicas.inSync().toString());
    changed(Kind.LEADER, replicas.leader(), -1, "");
  }

  synchronized void fired(
      PlannedFault fault, long time, int process, List<PartitionOffsets> offsets) {
    fired.add(fault);
    firings.add(new Firing(time, process, fault.label(), fault.describe(), offsets));
  }

  synchronized boolean hasFired(PlannedFault fault) {
    return fired.contains(fault);
  }

  synchronized List<Event> events(Kind kind) {
    return events.stream().filter(event -> event.is(kind)).toList();
  }

  synchronized History history(
      Setup setup,
      RecordSet expected,
      List<PlannedFault> planned,
      List<PartitionOffsets> finalOffsets,
      Ending ending,
      Optional<SinkContents> sink,
      Optional<StoredLog> stored) {
    return new History(
        setup,
        events.stream().sorted(Comparator.comparingLong(Event::time)).toList(),
        recordEvents.build(),
        expected,
        firings.stream().sorted(Comparator.comparingLong(Firing::time)).toList(),
        planned.stream().filter(fault -> !hasFired(fault)).map(PlannedFault::describe).toList(),
        finalOffsets,
        ending,
        sink,
        stored);
  }
}
