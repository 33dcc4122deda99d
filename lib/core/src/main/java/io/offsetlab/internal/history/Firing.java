package io.offsetlab.internal.history;

import io.offsetlab.internal.plan.PlannedFault;
import java.util.List;

/**
 * One firing of a fault.
 *
 * @param offsets the broker's view; for a crash, once the process was dead and out of the group
 */
public record Firing(long time, int process, PlannedFault fault, List<PartitionOffsets> offsets) {
  public long lag() {
    return offsets.stream().mapToLong(PartitionOffsets::lag).sum();
  }
}
