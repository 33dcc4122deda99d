package io.offsetlab.internal.history;

import java.util.List;

/**
 * One firing of a fault.
 *
 * @param action one word for it, such as "halt"
 * @param fault the fault with its trigger, in words
 * @param offsets the broker's view; for a crash, once the process was dead and out of the group
 */
public record Firing(
    long time, int process, String action, String fault, List<PartitionOffsets> offsets) {}
