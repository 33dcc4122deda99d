package io.offsetlab.internal.history;

/** Why the lab ended a run. */
public enum Ending {
  /** It has not: the history is of a run in progress. */
  RUNNING,
  /** Every record was accounted for, and nothing was in flight or due. */
  DRAINED,
  /** Every process was idle, and nothing had advanced for the quiet time. */
  QUIET,
  /** Nothing had advanced for a long time, but some thread was still at work. */
  BUSY,
  /** Three restarts in a row made no progress. */
  RESTARTS,
  /** The time limit passed. */
  TIME_LIMIT,
  /** A partition had no leader, so the log could not be read. */
  UNAVAILABLE
}
