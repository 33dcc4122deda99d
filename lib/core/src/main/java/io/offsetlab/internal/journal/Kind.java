package io.offsetlab.internal.journal;

/** What an {@link Event} records. Each says which of the event's fields it fills. */
public enum Kind {
  /** A record is in the worker's hands: its work time has begun. */
  BEGIN,
  /** The user's own effect for a record has begun. */
  EFFECT,
  /** A record's effect is complete: it counts as processed. */
  DONE,
  /** A record's effect threw the exception named in the text. */
  FAILED,
  /** A record was set aside for the reason in the text. */
  SKIP,
  /** A producer was given a record. */
  SENT,
  /** A producer reported a record as written. */
  ACKED,
  /** A producer reported the failure in the text for a record. */
  SEND_FAILED,

  /** A program made a consumer, with the settings in the text: one key=value a line. */
  CLIENT,
  /** A consumer subscribed to (offset 1), or was assigned by hand (0), the topics in the text. */
  SUBSCRIBE,
  /** A consumer is in the group under the member id in the text. */
  MEMBER,
  /** A consumer was given a partition. */
  ASSIGN,
  /** A consumer no longer has a partition. */
  REVOKE,
  /** A call of poll() began. Quick empty polls in a row are thinned out. */
  POLL,
  /** A poll returned a partition's records from offset up to, not including, end. */
  FETCH,
  /** A consumer's position moved to offset other than by a fetch or a seek. */
  POSITION,
  /** The loop moved its position to offset; -1 if only the broker knows where that is. */
  SEEK,
  /** A consumer is polling and getting nothing; its positions are up to date. */
  IDLE,
  /** A thread of the user's, other than the one that polls, is working or sleeping. */
  BUSY,
  /** The commit method in the text was called with offset for a partition. */
  COMMIT_CALL,
  /** A commit failed with the exception in the text. */
  COMMIT_FAILED,
  /** A consumer began to close. */
  CLOSE,
  /** The fault whose index is offset fired. */
  FAULT,
  /** The loop threw; the text is the stack trace. */
  THREW,
  /** The loop did not return when asked; the text is its stack. */
  HUNG,
  /** The loop has yet to poll; the text is its stack. */
  NOT_POLLING,
  /** The run cannot work as it was set up, for the reason in the text. */
  REFUSED,
  /** An effect could not be tied to a record of the run, as the text explains. */
  UNTRACED,
  /** Something for the report, in the text. */
  NOTE,

  /** The lab started a process, in the role in the text. */
  START,
  /** A process ended in the way in the text. */
  EXIT,
  /** The broker stored offset as the group's commit; -1 if it deleted the commit. */
  COMMIT,
  /** The lab changed something, or saw the cluster change, as the text says. */
  STEP,
  /** The lab deleted a partition's records before offset. */
  DELETE,
  /** At the end a record was still due in the retry topic named in the text. */
  WAITING,
  /** The log of broker {@code client} now ends at offset. */
  LOG_END,
  /** The in-sync replicas of a partition are now those in the text. */
  ISR,
  /** The leader of a partition is now broker {@code client}; -1 for none. */
  LEADER,
  /** The lab asked every process to stop. */
  STOP;

  /** True for the kinds that occur once or more per record, and so are stored in columns. */
  public boolean isPerRecord() {
    return compareTo(SEND_FAILED) <= 0;
  }
}
