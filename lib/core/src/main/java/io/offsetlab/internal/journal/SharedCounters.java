package io.offsetlab.internal.journal;

import io.offsetlab.internal.plan.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * Counters in a file that the lab and all processes of a run map and update atomically. They let
 * "after the 40th record" mean the same across restarts and members, with no round trip to the lab.
 */
public final class SharedCounters {

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, JournalWriter.ORDER);
  private static final int EFFECTS = 0;
  private static final int COMMITS = 1;
  private static final int BEGUN = 2;
  private static final int STOPPING = 3;
  private static final int ARCHIVING = 4;
  private static final int FIRED = 5;
  private static final int RELEASED = FIRED + Limits.FAULTS;
  private static final int VICTIM = RELEASED + Limits.MEMBERS + 1;
  private static final int PASSES = VICTIM + Limits.FAULTS;
  private static final int GROUPS_READY = PASSES + Limits.FAULTS;
  private static final int BYTES = (GROUPS_READY + Limits.MEMBERS + 1) * Long.BYTES;

  private final ByteBuffer slots;

  private SharedCounters(ByteBuffer slots) {
    this.slots = slots;
  }

  public static SharedCounters create(Path path) {
    return new SharedCounters(Mapping.zeroed(path, 0, BYTES));
  }

  public static SharedCounters open(Path path) {
    return new SharedCounters(Mapping.existing(path, 0, BYTES));
  }

  /** Counts an effect and returns the run's total. */
  public long countEffect() {
    return increment(EFFECTS);
  }

  public long effects() {
    return get(EFFECTS);
  }

  /** Counts a pass of a fault's call or point, and returns the run's total. */
  public long countPass(int fault) {
    return increment(PASSES + fault);
  }

  /** Counts an acknowledged commit and returns the run's total. */
  public long countCommit() {
    return increment(COMMITS);
  }

  /** Lets the consumers be given records. */
  public void begin() {
    increment(BEGUN);
  }

  public boolean hasBegun() {
    return get(BEGUN) > 0;
  }

  /** Tells one process that a fault that waits for a time or a commit is due in it. */
  public void aim(int fault, int process) {
    LONGS.setVolatile(slots, (VICTIM + fault) * Long.BYTES, (long) process);
  }

  public boolean isAimedAt(int fault, int process) {
    return get(VICTIM + fault) == process;
  }

  public void stop() {
    increment(STOPPING);
  }

  public boolean stopping() {
    return get(STOPPING) > 0;
  }

  /** Tells the lab that a process has wound up, and lives on only to write its class archive. */
  public void archiving(int process) {
    LONGS.setVolatile(slots, ARCHIVING * Long.BYTES, (long) process);
  }

  public boolean isArchiving(int process) {
    return get(ARCHIVING) == process;
  }

  /** Claims a firing of a fault, and returns its number, from 1. */
  public long claim(int fault) {
    return increment(FIRED + fault);
  }

  public boolean isClaimed(int fault) {
    return get(FIRED + fault) > 0;
  }

  /** Tells the process that waits at a fault that the lab has done its part. */
  public void release(int member) {
    increment(RELEASED + member);
  }

  public long releases(int member) {
    return get(RELEASED + member);
  }

  /** Tells the process that waits to make a share consumer that its group is ready. */
  public void groupIsReady(int member) {
    increment(GROUPS_READY + member);
  }

  public long groupsReady(int member) {
    return get(GROUPS_READY + member);
  }

  private long increment(int slot) {
    return (long) LONGS.getAndAdd(slots, slot * Long.BYTES, 1L) + 1;
  }

  private long get(int slot) {
    return (long) LONGS.getVolatile(slots, slot * Long.BYTES);
  }
}
