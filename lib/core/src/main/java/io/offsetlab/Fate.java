package io.offsetlab;

/** What can become of a record, other than being processed or stored exactly once. */
public enum Fate {
  /**
   * Neither processed nor skipped, and not to be delivered again; or acknowledged, and not in the
   * log.
   */
  LOST,
  /** Never processed, and still due to a group that makes no progress. */
  STUCK,
  /** The run did not show what became of it. */
  UNCERTAIN,
  /** Processed more than once. */
  DUPLICATED,
  /** Sent by a producer, and in the log more than once. */
  STORED_TWICE,
  /** In the log after a record that its producer sent later. */
  REORDERED,
  /** Its producer was told that the send failed, but it is in the log. */
  FAILED_YET_STORED,
  /** Its producer was told that the send failed, and it is not in the log. */
  FAILED,
  /** Set aside on purpose, or sent to a dead-letter topic. */
  SKIPPED
}
