package io.offsetlab;

/** The result of a run in one word: the first of these that applies. */
public enum Verdict {
  /**
   * A record was neither processed nor skipped and will not be delivered again, or was acknowledged
   * and is not in the log.
   */
  LOST,
  /** A record was never processed but is still due to the group, which makes no progress. */
  STUCK,
  /** A partition was left without a leader. That is not a loss. */
  UNAVAILABLE,
  /**
   * Something is in doubt, as when a fault never fired or time ran out; see {@link Run#doubts()}.
   */
  INCONCLUSIVE,
  /** A record was processed, or stored, more than once. */
  DUPLICATED,
  /** The log holds a producer's records in another order than they were sent. */
  REORDERED,
  /** Every record is accounted for, once. */
  CLEAN
}
