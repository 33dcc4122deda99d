package io.offsetlab.internal.report;

import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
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

  /** The judgement is null while the run goes on. */
  static Window of(History history, @Nullable Judgement judgement, int partition) {
    long reached =
        Math.max(
            1,
            Stream.concat(
                    history.of(Kind.FETCH, partition).map(Event::end),
                    history.of(Kind.COMMIT, partition).map(Event::offset))
                .reduce(0L, Math::max));
    long all = Math.max(reached, history.expected().end(partition));
    if (history.firings().isEmpty()) {
      return new Window(0, judgement == null ? reached : all, false);
    }
    long lastFault = history.firings().get(history.firings().size() - 1).time();
    long high =
        history
            .of(Kind.FETCH, partition)
            .filter(fetch -> fetch.time() <= lastFault)
            .mapToLong(Event::end)
            .max()
            .orElse(0);
    long low = high;
    for (Firing firing : history.firings()) {
      for (PartitionOffsets offsets : firing.offsets()) {
        low =
            offsets.partition() == partition
                ? Math.min(low, Math.max(0, offsets.committed()))
                : low;
      }
    }
    for (RecordSet.Range range :
        judgement == null ? List.<RecordSet.Range>of() : OffsetChart.ranges(judgement, partition)) {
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
