package io.offsetlab;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Something that goes wrong, and when: {@code Fault.halt().afterRecords(40)}. A fault fires once
 * per run unless it is made {@link #everyTime()}. Immutable.
 */
public final class Fault {
  private final PlannedFault planned;

  private Fault(PlannedFault planned) {
    this.planned = planned;
  }

  private static Fault of(Action action, Duration length, String label, @Nullable Step step) {
    return new Fault(
        new PlannedFault(new FaultSpec(action, length, Trigger.NONE, 0, 0, false), label, step));
  }

  private static Fault of(Action action, String label) {
    return of(action, Duration.ZERO, label, null);
  }

  /** Runtime.halt: the JVM stops dead, with no finally block, hook or close(). */
  public static Fault halt() {
    return of(Action.HALT, "halt");
  }

  /** SIGKILL, as from the out-of-memory killer. */
  public static Fault kill() {
    return of(Action.KILL, "kill");
  }

  /**
   * SIGTERM, as when a pod is stopped: running() turns false, and SIGKILL follows after the grace.
   */
  public static Fault terminate() {
    return of(Action.TERMINATE, PlannedFault.DEFAULT_GRACE, "SIGTERM", null);
  }

  /** A RuntimeException out of work.process, or out of a program's handler. */
  public static Fault exception() {
    return of(Action.EXCEPTION, "exception");
  }

  /** One call of work.process takes this much longer. */
  public static Fault stall(Duration length) {
    Duration checked = Limits.duration("A stall", length);
    return of(Action.STALL, checked, "stall of " + Words.seconds(checked), null);
  }

  /** Another process with the same loop joins the group, which starts a rebalance. */
  public static Fault memberJoins() {
    return of(Action.MEMBER_JOINS, "member joins");
  }

  /**
   * Holds the loop still and runs a step, such as killing a broker. A producer's sends are all
   * answered first.
   */
  public static Fault step(String name, Step step) {
    String label = Limits.text("A step's name", name);
    return of(Action.STEP, Duration.ZERO, label, requireNonNull(step, "step"));
  }

  /**
   * A Produce request never reaches the broker. A producer that awaits an answer loses its
   * connection.
   */
  public static Fault dropRequest() {
    return of(Action.DROP_REQUEST, "request dropped");
  }

  /** The broker stores a Produce request, but the connection breaks before its response. */
  public static Fault dropResponse() {
    return of(Action.DROP_RESPONSE, "response dropped");
  }

  /** A Produce request, and all behind it, is held up this long and then delivered. */
  public static Fault hold(Duration length) {
    return of(Action.HOLD, Limits.duration("A hold", length), "request held", null);
  }

  /** The connection breaks. This Produce request, and any that is being held, never arrives. */
  public static Fault cut() {
    return of(Action.CUT, "connection cut");
  }

  /** Just after the run's nth effect, repeats included. */
  public Fault afterRecords(long count) {
    return when(Trigger.AFTER_RECORDS, 0, Limits.atLeast("afterRecords", count, 1));
  }

  /** Before the effect of the record at this offset of partition 0. */
  public Fault atOffset(long offset) {
    return atOffset(0, offset);
  }

  /** Before the effect of the record at this offset of a partition. */
  public Fault atOffset(int partition, long offset) {
    Limits.between("partition", partition, 0, Limits.PARTITIONS - 1);
    return when(Trigger.AT_OFFSET, partition, Limits.atLeast("offset", offset, 0));
  }

  /** When the consumer learns that the broker has stored the run's nth commit, automatic or not. */
  public Fault afterCommits(long count) {
    return when(Trigger.AFTER_COMMITS, 0, Limits.atLeast("afterCommits", count, 1));
  }

  /** This long after the first batch. A clock lands on a slightly different record each time. */
  public Fault after(Duration time) {
    return when(Trigger.AFTER_TIME, 0, Limits.duration("The time of a fault", time).toNanos());
  }

  /** Just after a producer's nth call of send(). */
  public Fault afterSends(long count) {
    return when(Trigger.AFTER_SENDS, 0, Limits.atLeast("afterSends", count, 1));
  }

  /** At a producer's nth Produce request, retries included. The trigger of network faults. */
  public Fault atRequest(long number) {
    return when(Trigger.AT_REQUEST, 0, Limits.atLeast("atRequest", number, 1));
  }

  /**
   * After atOffset: whenever that record comes, a poison record. After atRequest: every request
   * from then on.
   */
  public Fault everyTime() {
    FaultSpec spec = planned.spec();
    if (spec.trigger() != Trigger.AT_OFFSET && spec.trigger() != Trigger.AT_REQUEST) {
      throw new IllegalArgumentException(
          "everyTime() must follow atOffset(...) or atRequest(...): any other moment comes only"
              + " once.");
    }
    return with(spec.length(), true);
  }

  /** For terminate(): how long after SIGTERM comes SIGKILL. The default is 30 s. */
  public Fault grace(Duration grace) {
    FaultSpec spec = planned.spec();
    if (spec.action() != Action.TERMINATE) {
      throw new IllegalArgumentException("Only Fault.terminate() has a grace period.");
    }
    return with(Limits.duration("grace", grace), spec.everyTime());
  }

  private Fault with(Duration length, boolean everyTime) {
    FaultSpec old = planned.spec();
    FaultSpec changed =
        new FaultSpec(old.action(), length, old.trigger(), old.partition(), old.at(), everyTime);
    return new Fault(planned.with(changed));
  }

  /** This fault at one point of a sweep. */
  Fault at(int point, boolean hasConsumer) {
    if (planned.spec().action().isNetwork()) {
      return atRequest(point);
    }
    return switch (planned.spec().trigger()) {
      case AT_OFFSET -> atOffset(planned.spec().partition(), point);
      case AFTER_COMMITS -> afterCommits(point);
      case AFTER_SENDS -> afterSends(point);
      default -> hasConsumer ? afterRecords(point) : afterSends(point);
    };
  }

  private Fault when(Trigger trigger, int partition, long at) {
    return new Fault(planned.with(planned.spec().when(trigger, partition, at)));
  }

  PlannedFault planned() {
    return planned;
  }

  /** Such as "halt after 40 records". */
  @Override
  public String toString() {
    return planned.describe();
  }
}
