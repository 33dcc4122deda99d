package io.offsetlab.oracle;

import io.offsetlab.Experiment;
import io.offsetlab.Lab;
import io.offsetlab.Sink;
import io.offsetlab.oracle.Design.Commit;
import io.offsetlab.oracle.Design.Shape;
import io.offsetlab.oracle.Mishap.Action;
import io.offsetlab.oracle.Mishap.Trigger;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One experiment, and the worst that its design can do under its faults. */
record Case(long seed, Design design, Settings settings, List<Mishap> faults)
    implements Serializable {
  /** A buffer is flushed when it holds this many records. */
  static final int BUFFER = 4;

  static final Duration QUIET_TIME = Duration.ofSeconds(1);

  enum Ticker {
    NONE,
    EXECUTOR,
    TIMER
  }

  /**
   * @param delayMillis how long a scheduler or timer parks the odd record
   * @param odd the number of the record that is parked for long, or dropped
   */
  record Settings(
      int records,
      int partitions,
      int members,
      int batch,
      boolean classic,
      int workMillis,
      int threads,
      int delayMillis,
      int odd,
      Ticker ticker)
      implements Serializable {}

  Experiment experiment(Lab lab, Path folder) {
    Experiment experiment =
        lab.experiment("oracle " + seed)
            .records(settings.records)
            .partitions(settings.partitions)
            .members(settings.members)
            .workTime(Duration.ofMillis(settings.workMillis))
            .quietTime(QUIET_TIME)
            .timeLimit(Duration.ofMinutes(5))
            .consumerConfig("max.poll.records", settings.batch)
            .consumerConfig("enable.auto.commit", design.commit == Commit.AUTO)
            .consumerConfig("group.protocol", settings.classic ? "classic" : "consumer")
            .consumer(new Loop(this, folder.toString()));
    if (settings.classic) {
      experiment = experiment.consumerConfig("heartbeat.interval.ms", 200);
    }
    if (design.commit == Commit.AUTO) {
      experiment = experiment.consumerConfig("auto.commit.interval.ms", 20);
    }
    if (design.shape == Shape.TRANSACTION) {
      experiment = experiment.sink(Sink.outputTopic());
    }
    for (Mishap fault : faults) {
      experiment = experiment.fault(fault.toFault(settings.partitions));
    }
    return experiment;
  }

  /** The most records that this fault can cost, on any machine. */
  int mostLostTo(Mishap fault) {
    Action action = fault.action();
    if (action == Action.STALL || action == Action.MEMBER_JOINS) {
      return 0;
    }
    if (design == Design.SEEKS_BACK_ONE_PARTITION) {
      int most = fault.trigger() == Trigger.POISON ? settings.records : settings.batch;
      return action == Action.EXCEPTION ? most : 0;
    }
    if (design.commit != Commit.AUTO && design.commit != Commit.FIRST) {
      return 0;
    }
    if (design.handsOff()) {
      return settings.records;
    }
    if (design.shape == Shape.BUFFER) {
      return settings.batch + BUFFER;
    }
    // The classic protocol commits only inside poll() and close(); the new one at any time.
    boolean commitsBehind = design == Design.SYNC_AUTO && settings.classic;
    boolean harmless = action == Action.TERMINATE || (commitsBehind && action != Action.EXCEPTION);
    return harmless ? 0 : settings.batch;
  }

  /** The most records that the loop, with no crash, has yet to process when the run ends. */
  int mostLeftOver() {
    if (design.shape == Shape.BUFFER) {
      long joiners = faults.stream().filter(f -> f.action() == Action.MEMBER_JOINS).count();
      return (BUFFER - 1) * (settings.members + (int) joiners);
    }
    return design == Design.DROPS_ONE ? 1 : 0;
  }

  /** A loss beyond this is the lab's own doing, as when it stops a loop that is still at work. */
  int mostLost() {
    return (design == Design.BUFFER_FLUSHED_AT_STOP ? 0 : mostLeftOver())
        + faults.stream().mapToInt(this::mostLostTo).sum();
  }

  /** Every design gets on, unless a poison record keeps coming back. */
  boolean mayStick() {
    return design.commit != Commit.FIRST
        && faults.stream()
            .filter(fault -> fault.trigger() == Trigger.POISON)
            .anyMatch(fault -> design.commit != Commit.AUTO || fault.action() != Action.EXCEPTION);
  }

  @Override
  public String toString() {
    return "%s, %s, %s"
        .formatted(
            design, faults.stream().map(f -> f.toFault(settings.partitions)).toList(), settings);
  }
}
