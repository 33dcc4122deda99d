package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Commit;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.OfClient;
import io.offsetlab.internal.history.Event.Position;
import io.offsetlab.internal.history.Event.Replayed;
import io.offsetlab.internal.history.Event.Revoke;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where consumers were known to be in one partition. A sampled position is no part of that. */
public final class Positions {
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
  private final Set<Owner> fetching = new HashSet<>();
  private long committed = -1;
  private long startedPast;
  private long lastStart;
  private boolean choosesItsStart;
  private final boolean shared;

  /** Where a restart after the end began; -1 if there was none. */
  final long replayedFrom;

  Positions(History history, GroupPartition partition) {
    shared = history.ledger().shares().has(partition.group());
    replayedFrom =
        history
            .of(Replayed.class)
            .mapToLong(replay -> replay.starts().getOrDefault(partition, -1L))
            .max()
            .orElse(-1);
    choosesItsStart =
        history.settingsOf(partition.reading()).containsKey(ClientState.CHECKPOINT_INTERVAL);
    long stop = history.stop().time();
    for (Event event : history.events()) {
      if (event instanceof Exit && event.time() < stop) {
        positions.keySet().removeIf(owner -> owner.process() == event.process());
      } else if (event instanceof InPartition in
          && in.partition().equals(partition)
          && (event.time() < stop || event instanceof Position || event instanceof Commit)) {
        take(in);
      }
    }
  }

  /**
   * The partitions in which a consumer has gone past missing records, and neither a commit that it
   * heeds nor the start of a replacement shows whether they will come again.
   */
  public static List<GroupPartition> inNeedOfReplay(History history) {
    RecordSet missing = history.ledger().missing();
    return missing.partitions().stream()
        .filter(
            partition ->
                history.stop().ending() == Ending.QUIET
                    && !history.ledger().shares().has(partition.group()))
        .filter(
            partition -> {
              Positions positions = new Positions(history, partition);
              long proved =
                  Math.max(
                      positions.lastStart, positions.choosesItsStart ? 0 : positions.committed);
              return !missing.between(partition, proved, positions.lowestAtEnd()).isEmpty()
                  && positions.hasOwnerAtEnd();
            })
        .toList();
  }

  /**
   * True if it seeks as it takes a partition up, is a Flink job, or is a share consumer: a commit
   * means nothing to it.
   */
  public static boolean ignoresCommits(History history, GroupPartition partition) {
    Positions positions = new Positions(history, partition);
    return positions.choosesItsStart || positions.shared;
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
      choosesItsStart |= starting.contains(owner) || !fetching.contains(owner);
      moveTo(owner, event);
    } else if (event instanceof Fetch
        || (event instanceof Position position && !position.sampled() && position.offset() >= 0)) {
      moveTo(owner, event);
      if (event instanceof Fetch) {
        fetching.add(owner);
      }
      if (starting.remove(owner)) {
        lastStart = event.offset();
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
      if (event.offset() > from && !shared) {
        jumps.add(new Jump(event.time(), owner.process(), from, event.offset(), seek, committed));
      }
    }
  }

  /**
   * Where the next consumer would begin, given the commit at the end. From an offset that the log
   * no longer has, it goes on as the client's reset was seen to.
   */
  long nextStart(long lastCommit, long logStart) {
    long start = replayedFrom >= 0 ? replayedFrom : Math.max(lastCommit, startedPast);
    return jumps.stream()
        .filter(jump -> start < logStart && jump.from() < logStart && jump.seek().isEmpty())
        .mapToLong(Jump::to)
        .reduce(start, Math::max);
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
