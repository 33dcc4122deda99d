package io.offsetlab.internal.journal;

import java.time.Instant;

/**
 * One thing that happened. Fields that its {@link Kind} does not use are -1 or empty.
 *
 * @param time nanoseconds since the epoch, the one clock that every process and broker shares
 * @param process counted from 1 in order of starting; 0 for the lab and the brokers
 * @param client which of the process's consumers
 */
public record Event(
    Kind kind,
    long time,
    int process,
    int client,
    int partition,
    long offset,
    long end,
    String text) {

  /** An event that concerns no partition. */
  public static Event of(Kind kind, long time, int process, String text) {
    return new Event(kind, time, process, -1, -1, -1, -1, text);
  }

  public static long now() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000_000L + now.getNano();
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  /** The same event, about another record. */
  public Event about(int newPartition, long newOffset, long newEnd) {
    return new Event(kind, time, process, client, newPartition, newOffset, newEnd, text);
  }
}
