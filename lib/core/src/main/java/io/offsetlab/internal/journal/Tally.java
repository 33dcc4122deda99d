package io.offsetlab.internal.journal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * Counters in a file that the lab and all processes of a run map and update atomically. They let
 * "after the 40th record" mean the same across restarts and members, with no round trip to the lab.
 */
public final class Tally {
  public static final int MOST_FAULTS = 100;

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, JournalWriter.ORDER);
  private static final int EFFECTS = 0;
  private static final int COMMITS = 1;
  private static final int FIRST_BATCH = 2;
  private static final int STOPPING = 3;
  private static final int FIRED = 4;
  private static final int RELEASED = FIRED + MOST_FAULTS;
  private static final int BYTES = (RELEASED + MOST_FAULTS) * Long.BYTES;

  private final ByteBuffer slots;

  private Tally(ByteBuffer slots) {
    this.slots = slots;
  }

  public static Tally create(Path path) {
    return new Tally(Mapping.zeroed(path, 0, BYTES));
  }

  public static Tally open(Path path) {
    return new Tally(Mapping.existing(path, 0, BYTES));
  }

  /** Counts an effect and returns the run's total. */
  public long countEffect() {
    return increment(EFFECTS);
  }

  /** Counts an acknowledged commit and returns the run's total. */
  public long countCommit() {
    return increment(COMMITS);
  }

  /** Notes the time of a batch; only the run's first one is kept. */
  public void batchArrived(long time) {
    if (firstBatch() == 0) {
      LONGS.compareAndSet(slots, FIRST_BATCH * Long.BYTES, 0L, time);
    }
  }

  /** The time of the run's first batch, or 0 before it. */
  public long firstBatch() {
    return get(FIRST_BATCH);
  }

  public void stop() {
    increment(STOPPING);
  }

  public boolean stopping() {
    return get(STOPPING) > 0;
  }

  /** Claims a firing of a fault, and returns its number, from 1. */
  public long claim(int fault) {
    return increment(FIRED + fault);
  }

  /** Tells the process that waits at a fault that the lab has done its part. */
  public void release(int fault) {
    increment(RELEASED + fault);
  }

  public boolean isReleased(int fault, long firing) {
    return get(RELEASED + fault) >= firing;
  }

  private long increment(int slot) {
    return (long) LONGS.getAndAdd(slots, slot * Long.BYTES, 1L) + 1;
  }

  private long get(int slot) {
    return (long) LONGS.getVolatile(slots, slot * Long.BYTES);
  }
}
