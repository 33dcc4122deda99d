package io.offsetlab.internal.history;

/**
 * Where a run stood at one moment, in distinct records.
 *
 * @param queued fetched by a living process, which had not begun on them
 * @param inProgress begun and not ended
 */
public record RecordCounts(long fetched, long processed, long queued, long inProgress) {}
