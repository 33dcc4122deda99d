package io.offsetlab;

/** What can become of a record, other than being processed or stored exactly once. */
public enum Fate {
  LOST,
  STUCK,
  UNCERTAIN,
  DUPLICATED,
  STORED_TWICE,
  REORDERED,
  FAILED_YET_STORED,
  FAILED,
  SKIPPED
}
