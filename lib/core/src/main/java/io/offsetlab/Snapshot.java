package io.offsetlab;

import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.report.Summary;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Standing;
import java.util.OptionalLong;

/**
 * Where a run stood when a fault fired. Commits and lag are the broker's; after a crash they are
 * read once the process is dead and out of the group.
 */
public final class Snapshot {
  private final Firing firing;
  private final Standing standing;

  Snapshot(Firing firing, Standing standing) {
    this.firing = firing;
    this.standing = standing;
  }

  /** Distinct records that had been processed. */
  public long processed() {
    return standing.processed();
  }

  /** Distinct records that poll() had returned. */
  public long fetched() {
    return standing.fetched();
  }

  /** Records that had been fetched and not yet begun. */
  public long queued() {
    return standing.queued();
  }

  /** Records that were in a worker's hands. */
  public long inProgress() {
    return standing.inProgress();
  }

  /** The next offset that the group would read in a partition; empty if it had no commit. */
  public OptionalLong committed(int partition) {
    if (firing.offsets().isEmpty()) {
      return OptionalLong.empty();
    }
    long committed =
        firing
            .offsets()
            .get(Limits.between("partition", partition, 0, firing.offsets().size() - 1))
            .committed();
    return committed < 0 ? OptionalLong.empty() : OptionalLong.of(committed);
  }

  /** Log end minus committed, over all partitions. With no commit, log end minus log start. */
  public long lag() {
    return firing.offsets().stream().mapToLong(PartitionOffsets::lag).sum();
  }

  @Override
  public String toString() {
    return firing.fault()
        + ": fetched "
        + Words.number(fetched())
        + ", processed "
        + Words.number(processed())
        + ", in progress "
        + inProgress()
        + ", queued "
        + Words.number(queued())
        + ", committed "
        + Summary.committed(firing.offsets())
        + ", lag "
        + Words.number(lag());
  }
}
