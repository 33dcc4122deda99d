package io.offsetlab.internal.report;

import io.offsetlab.internal.history.Event.Commit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.verdict.Judgement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of one partition's story that its chart shows: the fault and what it cost, not the
 * drain.
 *
 * @param low the lowest offset shown
 * @param high the highest offset shown
 * @param cropped true if the lines go on beyond it
 */
record Window(long low, long high, boolean cropped) {
  /**
   * With more offsets below the action than this many times its height, the chart starts above
   * zero.
   */
  private static final int ZOOM_BEYOND = 25;

  /** What was fetched is kept in view if it is no further ahead than this. */
  private static final int FETCHED_AHEAD = 100;

  /** The judgement is null while the run goes on. */
  static Window of(History history, @Nullable Judgement judgement, GroupPartition partition) {
    Stream<Long> ends = history.of(Fetch.class, partition).map(Fetch::end);
    Stream<Long> commits = history.of(Commit.class, partition).map(Commit::offset);
    long reached = Stream.concat(ends, commits).reduce(1L, Math::max);
    long all = Math.max(reached, history.ledger().owed().end(partition));
    List<RecordSet.Range> shaded =
        judgement == null ? List.of() : OffsetChart.ranges(judgement, partition);
    boolean untouchedLane =
        judgement != null && history.finalOffsets().size() > 1 && shaded.isEmpty();
    if (history.firings().isEmpty() || untouchedLane) {
      return new Window(0, judgement == null ? reached : all, false);
    }
    long lastFault = history.firings().get(history.firings().size() - 1).time();
    var doneByThen = history.of(Phase.DONE).filter(done -> done.time() <= lastFault);
    long high = RecordSet.of(doneByThen).end(partition);
    long low = high;
    for (Firing firing : history.firings()) {
      for (PartitionOffsets offsets : firing.offsets()) {
        if (offsets.partition().equals(partition)) {
          low = Math.min(low, Math.max(0, offsets.committed()));
          high = Math.max(high, offsets.committed());
        }
      }
    }
    // A queue that runs far ahead of the work would flatten everything else.
    Stream<Fetch> fetches =
        history.of(Fetch.class, partition).filter(fetch -> fetch.time() <= lastFault);
    long fetched = fetches.mapToLong(Fetch::end).max().orElse(0);
    high = fetched <= high + Math.max(FETCHED_AHEAD, high - low) ? Math.max(high, fetched) : high;
    for (RecordSet.Range range : shaded) {
      low = Math.min(low, range.first());
      high = Math.max(high, range.end());
    }
    long height = Math.max(10, high - low);
    low = low > ZOOM_BEYOND * height ? low - 4 * height : 0;
    long roomy = high + Math.max(5, (high - low) / 4);
    return roomy * 3 / 2 >= all && low == 0
        ? new Window(0, all, false)
        : new Window(low, Math.min(all, roomy), roomy < all);
  }

  long height() {
    return Math.max(1, high - low);
  }
}
