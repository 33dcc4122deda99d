package io.offsetlab;

import io.offsetlab.internal.experiment.Observer;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.plan.SinkSpec;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs many experiments, a few at a time, and shows the progress and the time left. */
final class Batch {
  /** A run spends much of its time waiting for Kafka, so a few can overlap even on two cores. */
  private static final int RUNS_AT_ONCE = 3;

  private final String name;
  private final List<Experiment> experiments;
  private final String unit;

  private Batch(String name, List<Experiment> experiments, String unit) {
    this.name = name;
    this.experiments = experiments;
    this.unit = unit;
  }

  /** Returns the runs in the experiments' order. {@code unit} is what progress counts in. */
  static List<Run> run(String name, List<Experiment> experiments, String unit) {
    experiments.forEach(experiment -> PlanCheck.check(experiment.plan()));
    return Displays.live(
        name, new Batch(name, experiments, unit)::runAll, runs -> Words.count(runs.size(), unit));
  }

  private List<Run> runAll(Observer observer) {
    ExecutorService pool = Executors.newFixedThreadPool(mayOverlap() ? RUNS_AT_ONCE : 1);
    try {
      List<Future<Run>> pending =
          experiments.stream()
              .map(experiment -> pool.submit(() -> experiment.run(Observer.PLAIN)))
              .toList();
      long started = System.nanoTime();
      List<Run> runs = new ArrayList<>();
      for (Future<Run> run : pending) {
        runs.add(result(run, experiments.get(runs.size())));
        long left =
            (System.nanoTime() - started) / runs.size() * (experiments.size() - runs.size());
        show(
            observer,
            runs.size()
                + " of "
                + Words.count(experiments.size(), unit)
                + ", about "
                + Math.round(left / 1e9)
                + " s left");
      }
      return runs;
    } finally {
      pool.shutdownNow();
      Await.despiteInterrupt(
          () -> Await.until("the other runs to stop", Duration.ofSeconds(30), pool::isTerminated));
    }
  }

  /** Outside a notebook there is no line to update, so progress is printed. */
  private void show(Observer observer, String progress) {
    if (observer == Observer.PLAIN) {
      System.err.println(name + ": " + progress);
    } else {
      observer.status(progress);
    }
  }

  /**
   * Not where runs could meet in a port or a database. Those that share names or brokers take turns
   * anyway.
   */
  private boolean mayOverlap() {
    List<Plan> plans = experiments.stream().map(Experiment::plan).toList();
    List<SinkSpec> sinks =
        plans.stream()
            .flatMap(plan -> Stream.ofNullable(plan.sink))
            .filter(sink -> sink.keys() != null)
            .toList();
    return plans.stream().allMatch(plan -> plan.program == null && plan.producer == null)
        && Set.copyOf(sinks).size() == sinks.size();
  }

  private static Run result(Future<Run> run, Experiment experiment) {
    try {
      return run.get();
    } catch (InterruptedException e) {
      throw Await.stopped();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw refusal;
      }
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new LabException(experiment + ", could not be run. " + cause.getMessage(), cause);
    }
  }
}
