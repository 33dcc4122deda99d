package io.offsetlab.internal.plan;

import io.offsetlab.Step;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A fault, with the step that it runs if it is of that kind.
 *
 * @param label a word or two for tables and charts, such as "halt"
 */
public record PlannedFault(FaultSpec spec, String label, @Nullable Step step) {
  /** What Kubernetes gives a pod between SIGTERM and SIGKILL. */
  public static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

  public PlannedFault with(FaultSpec changed) {
    return new PlannedFault(changed, label, step);
  }

  public boolean isForProducer() {
    return spec.trigger() == Trigger.AFTER_SENDS || spec.trigger() == Trigger.AT_REQUEST;
  }

  /** The Java that makes this fault. */
  public String asCode() {
    String length = "Duration.ofMillis(" + spec.length().toMillis() + ")";
    String grace = spec.length().equals(DEFAULT_GRACE) ? "" : ".grace(" + length + ")";
    String what =
        switch (spec.action()) {
          case HALT -> "halt()";
          case KILL -> "kill()";
          case TERMINATE -> "terminate()" + grace;
          case EXCEPTION -> "exception()";
          case STALL -> "stall(" + length + ")";
          case MEMBER_JOINS -> "memberJoins()";
          case STEP -> "step(name, step)";
          case DROP_REQUEST -> "dropRequest()";
          case DROP_RESPONSE -> "dropResponse()";
          case HOLD -> "hold(" + length + ")";
          case CUT -> "cut()";
        };
    String when =
        switch (spec.trigger()) {
          case NONE -> "";
          case AFTER_RECORDS -> ".afterRecords(" + spec.at() + ")";
          case AT_OFFSET -> ".atOffset(" + spec.partition() + ", " + spec.at() + ")";
          case AFTER_COMMITS -> ".afterCommits(" + spec.at() + ")";
          case AFTER_TIME -> ".after(Duration.ofNanos(" + spec.at() + "L))";
          case AFTER_SENDS -> ".afterSends(" + spec.at() + ")";
          case AT_REQUEST -> ".atRequest(" + spec.at() + ")";
        };
    return "Fault." + what + when + (spec.everyTime() ? ".everyTime()" : "");
  }

  /** Such as "halt after 40 records". */
  public String describe() {
    String partition = spec.partition() == 0 ? "" : " of partition " + spec.partition();
    String when =
        switch (spec.trigger()) {
          case NONE -> "";
          case AFTER_RECORDS -> " after " + Words.count(spec.at(), "record");
          case AT_OFFSET -> " at offset " + spec.at() + partition;
          case AFTER_COMMITS -> " after " + Words.count(spec.at(), "commit");
          case AFTER_TIME ->
              " " + Words.seconds(Duration.ofNanos(spec.at())) + " after the first batch";
          case AFTER_SENDS -> " after " + Words.count(spec.at(), "send");
          case AT_REQUEST -> " at request " + spec.at();
        };
    return label + when + (spec.everyTime() ? ", every time" : "");
  }
}
