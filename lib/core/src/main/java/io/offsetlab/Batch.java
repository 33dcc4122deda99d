package io.offsetlab;

import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.run.Observer;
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

/** Runs many experiments, a few at a time, and shows the progress and the time left. */
final class Batch {
  /** A run spends much of its time waiting for Kafka, so a few can overlap even on two cores. */
  private static final int RUNS_AT_ONCE = 3;

  private Batch() {}

  /** Returns the runs in the experiments' order. {@code unit} is what progress counts in. */
  static List<Run> run(String name, List<Experiment> experiments, String unit) {
    experiments.forEach(experiment -> PlanCheck.check(experiment.plan()));
    return Displays.live(
        name,
        observer -> runAll(name, experiments, unit, observer),
        runs -> Words.count(runs.size(), unit));
  }

  /**
   * The lab has runs take turns where they could meet. These always could, so they keep their
   * order.
   */
  private static List<Run> runAll(
      String name, List<Experiment> experiments, String unit, Observer observer) {
    boolean inOrder =
        experiments.stream()
            .map(Experiment::plan)
            .anyMatch(plan -> plan.program != null || plan.producer != null);
    ExecutorService pool = Executors.newFixedThreadPool(inOrder ? 1 : RUNS_AT_ONCE);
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
        String progress =
            "%s of %s, about %s s left"
                .formatted(
                    runs.size(), Words.count(experiments.size(), unit), Math.round(left / 1e9));
        // Outside a notebook there is no line to update, so progress is printed.
        if (observer == Observer.PLAIN) {
          System.err.println(name + ": " + progress);
        }
        observer.status(progress);
      }
      return runs;
    } finally {
      pool.shutdownNow();
      Await.despiteInterrupt(
          () -> Await.until("the other runs to stop", Duration.ofSeconds(30), pool::isTerminated));
    }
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
