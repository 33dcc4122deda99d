package io.offsetlab.internal.history;

import org.jspecify.annotations.Nullable;

/** One record, as one group reads it. */
public record RecordId(Log log, long offset) {
  // Written out, for the same reason as GroupPartition's.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordId that && offset == that.offset && log.equals(that.log);
  }

  @Override
  public int hashCode() {
    return log.hashCode() * 31 + Long.hashCode(offset);
  }
}
