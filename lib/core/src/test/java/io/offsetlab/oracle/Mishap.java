package io.offsetlab.oracle;

import io.offsetlab.Fault;
import java.io.Serializable;
import java.time.Duration;

/**
 * A fault as plain data, which the generator can reason about.
 *
 * @param at a count, a record's number or milliseconds, as the trigger needs
 */
record Mishap(Action action, Trigger trigger, int at, int stallMillis) implements Serializable {
  enum Action {
    HALT,
    KILL,
    TERMINATE,
    EXCEPTION,
    STALL,
    MEMBER_JOINS
  }

  enum Trigger {
    AFTER_RECORDS,
    AT_OFFSET,
    POISON,
    AFTER_COMMITS,
    AFTER_TIME
  }

  Fault toFault(int partitions) {
    Fault fault =
        switch (action) {
          case HALT -> Fault.halt();
          case KILL -> Fault.kill();
          case TERMINATE -> Fault.terminate();
          case EXCEPTION -> Fault.exception();
          case STALL -> Fault.stall(Duration.ofMillis(stallMillis));
          case MEMBER_JOINS -> Fault.memberJoins();
        };
    return switch (trigger) {
      case AFTER_RECORDS -> fault.afterRecords(at);
      case AT_OFFSET -> fault.atOffset(at % partitions, at / partitions);
      case POISON -> fault.atOffset(at % partitions, at / partitions).everyTime();
      case AFTER_COMMITS -> fault.afterCommits(at);
      case AFTER_TIME -> fault.after(Duration.ofMillis(at));
    };
  }
}
