package io.offsetlab.internal.history;

/**
 * The records that the real sink held at the end, and those of them that it held more than once.
 */
public record SinkContents(RecordSet present, RecordSet repeated) {}
