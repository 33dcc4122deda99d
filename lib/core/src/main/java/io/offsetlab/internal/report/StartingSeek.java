package io.offsetlab.internal.report;

import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A restarted process chooses its own offset, whatever the group has committed.
 *
 * @param processed the offset after the last record that was processed before; -1 if not known
 * @param isCheckpoint true if the offset can only have come from a Flink checkpoint
 */
record StartingSeek(Seek seek, long processed, boolean isCheckpoint) {
  static List<StartingSeek> all(History history, GroupPartition partition) {
    if (history.of(Seek.class, partition).findAny().isEmpty()) {
      return List.of();
    }
    boolean fromCheckpoints =
        !history
            .settingsOf(partition.reading())
            .getOrDefault(ClientState.CHECKPOINT_INTERVAL, "0")
            .equals("0");
    List<StartingSeek> all = new ArrayList<>();
    Set<Integer> started = new HashSet<>();
    Map<Integer, Long> highest = new HashMap<>();
    long processed = -1;
    List<Event> events =
        history
            .allEvents()
            .filter(event -> event instanceof InPartition in && in.partition().equals(partition))
            .toList();
    for (Event event : events) {
      if (event instanceof Handling handling && handling.phase() == Phase.DONE) {
        processed = highest.merge(event.process(), handling.offset() + 1, Math::max);
      } else if (event instanceof Fetch) {
        started.add(event.process());
      } else if (event instanceof Seek seek && seek.offset() >= 0 && started.add(seek.process())) {
        if (history.ledger().process(seek.process()).start.role() == Role.REPLACEMENT) {
          all.add(new StartingSeek(seek, processed, fromCheckpoints));
        } else {
          // A job that begins with a seek does so again when it has no checkpoint.
          fromCheckpoints = false;
        }
      }
    }
    return all;
  }
}
