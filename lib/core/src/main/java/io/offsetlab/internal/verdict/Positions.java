package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Commit;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.OfClient;
import io.offsetlab.internal.history.Event.Position;
import io.offsetlab.internal.history.Event.Revoke;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where consumers were known to be in one partition. A sampled position is no part of that. */
final class Positions {
  /**
   * A move forward over the offsets from {@code from} up to {@code to}.
   *
   * @param seek the method that was called; empty if the client moved by itself
   * @param committed the group's commit at the time, or -1
   */
  record Jump(long time, int process, long from, long to, String seek, long committed) {}

  private record Owner(int process, int client) {}

  final List<Jump> jumps = new ArrayList<>();

  /** Each consumer that has the partition, with its position, or -1 while that is not known. */
  private final Map<Owner, Long> positions = new HashMap<>();

  private final Map<Owner, String> pendingSeeks = new HashMap<>();
  private final Set<Owner> starting = new HashSet<>();
  private long committed = -1;
  private long startedPast;

  Positions(History history, GroupPartition partition) {
    long stop = history.stop().time();
    for (Event event : history.events()) {
      if (event instanceof Exit && event.time() < stop) {
        positions.keySet().removeIf(owner -> owner.process() == event.process());
      } else if (event instanceof InPartition in
          && in.partition().equals(partition)
          && (event.time() < stop || event instanceof Position)) {
        take(in);
      }
    }
  }

  private void take(InPartition event) {
    Owner owner =
        new Owner(event.process(), event instanceof OfClient client ? client.client() : -1);
    if (event instanceof Commit) {
      committed = event.offset();
    } else if (event instanceof Assign) {
      positions.put(owner, -1L);
      starting.add(owner);
    } else if (event instanceof Revoke) {
      positions.remove(owner);
    } else if (event instanceof Seek seek) {
      pendingSeeks.put(owner, seek.method());
      moveTo(owner, event);
    } else if (event instanceof Fetch
        || (event instanceof Position position && !position.sampled() && position.offset() >= 0)) {
      moveTo(owner, event);
      if (starting.remove(owner)) {
        startedPast = event.offset() == committed ? 0 : event.offset();
      }
      positions.put(owner, event instanceof Fetch fetch ? fetch.end() : event.offset());
    }
  }

  private void moveTo(Owner owner, InPartition event) {
    if (event.offset() >= 0) {
      long before = requireNonNullElse(positions.put(owner, event.offset()), -1L);
      long from = before >= 0 ? before : Math.max(0, committed);
      String seek = requireNonNullElse(pendingSeeks.remove(owner), "");
      if (event.offset() > from) {
        jumps.add(new Jump(event.time(), owner.process(), from, event.offset(), seek, committed));
      }
    }
  }

  /** Where the partition's last owner began, if it did not begin at the commit; else 0. */
  long startedPast() {
    return startedPast;
  }

  /** The lowest position of a consumer that had the partition when the lab stopped the run. */
  long lowestAtEnd() {
    return positions.values().stream()
        .mapToLong(position -> position)
        .filter(position -> position >= 0)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  boolean hasOwnerAtEnd() {
    return !positions.isEmpty();
  }
}
