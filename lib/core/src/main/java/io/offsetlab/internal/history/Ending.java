package io.offsetlab.internal.history;

/** Why the lab stopped a run's processes. */
public enum Ending {
  /** It has not. */
  RUNNING,
  /** Every record was accounted for, and nothing was in flight or due. */
  DRAINED,
  /** Every consumer polled through the quiet time, nothing advanced, and no work was pending. */
  QUIET,
  /** As quiet, but a member was given up after three restarts in a row that got no further. */
  RESTARTS,
  /** Nothing had advanced for a long time, but the subject was occupied. */
  PATIENCE,
  TIME_LIMIT,
  /** Kafka could not serve the topic. */
  UNAVAILABLE;

  /** True if it was a clock that ended the run, which proves nothing. */
  public boolean isByClock() {
    return this == PATIENCE || this == TIME_LIMIT || this == UNAVAILABLE;
  }
}
