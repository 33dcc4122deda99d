package io.offsetlab.internal.plan;

import java.io.Serializable;
import java.time.Duration;

/**
 * A fault as plain data.
 *
 * @param length a stall's or hold's length, or the grace between SIGTERM and SIGKILL
 * @param at the trigger's count, offset or nanoseconds
 */
public record FaultSpec(
    Action action, Duration length, Trigger trigger, int partition, long at, boolean everyTime)
    implements Serializable {

  /** What a fault does. */
  public enum Action {
    HALT,
    KILL,
    TERMINATE,
    EXCEPTION,
    STALL,
    MEMBER_JOINS,
    STEP,
    DROP_REQUEST,
    DROP_RESPONSE,
    HOLD,
    CUT;

    /** True if the process dies on the spot. */
    public boolean isCrash() {
      return this == HALT || this == KILL;
    }

    /** True if it happens inside a call of process(), whatever triggers it. */
    public boolean needsProcessCall() {
      return this == EXCEPTION || this == STALL;
    }

    public boolean isNetwork() {
      return compareTo(DROP_REQUEST) >= 0;
    }
  }

  /** When a fault fires. */
  public enum Trigger {
    NONE,
    AFTER_RECORDS,
    AT_OFFSET,
    AFTER_COMMITS,
    AFTER_TIME,
    AFTER_SENDS,
    AT_REQUEST
  }

  public FaultSpec when(Trigger newTrigger, int newPartition, long newAt) {
    return new FaultSpec(action, length, newTrigger, newPartition, newAt, everyTime);
  }
}
