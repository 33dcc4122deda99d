package io.offsetlab;

/** What lies behind a {@link Finding}. Later releases may add causes. */
public enum Cause {
  /** The subject threw. */
  EXCEPTION,
  /** A process ended between a commit and the effect, in either order. */
  CRASH,
  /** A commit or an acknowledgement passed over records that had no effect, or went backwards. */
  COMMIT,
  /** The subject called seek. */
  SEEK,
  /** auto.offset.reset moved a consumer. */
  RESET,
  /** Their partition moved to another member of the group. */
  REBALANCE,
  /**
   * A share group's broker took them back: their lock ran out, they were released, or a connection
   * broke.
   */
  RELEASE,
  /** A share group's broker gave up on them. */
  DELIVERY_LIMIT,
  /** The log does not have them, or gave their offsets to other records. */
  LOG,
  /** A producer sent them again, or was told that a send had failed. */
  SEND,
  /** They were skipped or dead-lettered on purpose. */
  SET_ASIDE,
  /** They are still due, and the group has stopped advancing. */
  NO_PROGRESS,
  /** No consumer was given their partition. */
  NO_OWNER,
  /** An effect or a send began, and its end was never seen. */
  CUT_OFF,
  /** The lab's time or patience ran out. */
  OUT_OF_TIME,
  /** A fault of the experiment never fired. */
  FAULT_NOT_FIRED,
  /** An effect could not be tied to one record and one group. */
  UNTRACED,
  /** The subject read a topic, or in a group, that the experiment does not name. */
  NOT_JUDGED,
  /** Records were never sent, read or processed, or a member had no partition. */
  NOT_EXERCISED,
  /** Records of an aborted transaction were processed. */
  ABORTED,
  /** The run did not show the cause. */
  UNKNOWN
}
