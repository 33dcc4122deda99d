package io.offsetlab.internal.history;

/** One record, as one group reads it. */
public record RecordId(Log log, long offset) {}
