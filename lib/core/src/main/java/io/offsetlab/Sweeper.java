package io.offsetlab;

import io.offsetlab.internal.child.FaultSpec;
import io.offsetlab.internal.experiment.Observer;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs an experiment once for each point of a sweep. */
final class Sweeper {
  /** A run spends much of its time waiting for Kafka, so a few can overlap even on two cores. */
  private static final int RUNS_AT_ONCE = 3;

  private static final int MOST_POINTS = 10_000;

  private final Experiment base;
  private final List<Fault> faults;
  private final int first;

  Sweeper(Experiment base, Fault fault, int first, int last) {
    Limits.atLeast("A sweep's first point", first, 1);
    Limits.between("A sweep's last point", last, first, first + MOST_POINTS - 1);
    this.base = base;
    this.first = first;
    this.faults =
        IntStream.rangeClosed(first, last).mapToObj(point -> place(fault, point)).toList();
    PlanCheck.check(base.fault(faults.get(faults.size() - 1)).plan());
  }

  /** A fault that was given atOffset, afterCommits or afterSends keeps that kind of trigger. */
  private Fault place(Fault fault, int point) {
    FaultSpec spec = fault.planned().spec();
    if (spec.action().isNetwork()) {
      return fault.atRequest(point);
    }
    return switch (spec.trigger()) {
      case AT_OFFSET -> fault.atOffset(spec.partition(), point);
      case AFTER_COMMITS -> fault.afterCommits(point);
      case AFTER_SENDS -> fault.afterSends(point);
      default -> base.plan().consumes() ? fault.afterRecords(point) : fault.afterSends(point);
    };
  }

  Sweep run() {
    return Displays.live(
        base.plan().name,
        observer -> new Sweep(base.plan().name, first, faults, runAll(observer)),
        sweep -> Words.count(faults.size(), "run"));
  }

  private List<Run> runAll(Observer observer) {
    // Outside a notebook there is no line to update, so progress is printed.
    java.util.function.Consumer<String> progress =
        observer == Observer.PLAIN
            ? text -> System.err.println(base.plan().name + ": " + text)
            : observer::status;
    ExecutorService pool = Executors.newFixedThreadPool(runsAtOnce());
    try {
      List<Future<Run>> pending =
          faults.stream()
              .map(fault -> pool.submit(() -> base.fault(fault).run(Observer.PLAIN)))
              .toList();
      long started = System.nanoTime();
      List<Run> runs = new ArrayList<>();
      for (Future<Run> run : pending) {
        runs.add(result(run, faults.get(runs.size())));
        long left = (System.nanoTime() - started) / runs.size() * (faults.size() - runs.size());
        progress.accept(
            runs.size()
                + " of "
                + Words.count(faults.size(), "point")
                + ", about "
                + Math.round(left / 1e9)
                + " s left");
      }
      return runs;
    } finally {
      pool.shutdownNow();
      Await.despiteInterrupt(
          () ->
              Await.until("the sweep's runs to stop", Duration.ofSeconds(30), pool::isTerminated));
    }
  }

  /** One at a time wherever runs could meet: in a port, a database, a name or the brokers. */
  private int runsAtOnce() {
    Plan plan = base.fault(faults.get(0)).plan();
    boolean shares =
        plan.program != null
            || plan.sink != null
            || plan.producer != null
            || plan.hasSteps()
            || !plan.fixedNames().isEmpty();
    return shares ? 1 : Math.min(RUNS_AT_ONCE, 2 * Runtime.getRuntime().availableProcessors() - 1);
  }

  private static Run result(Future<Run> run, Fault fault) {
    try {
      return run.get();
    } catch (InterruptedException e) {
      throw Await.stopped();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw refusal;
      }
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new LabException(
          "The sweep stopped at \"" + fault + "\". " + cause.getMessage(), cause);
    }
  }
}
