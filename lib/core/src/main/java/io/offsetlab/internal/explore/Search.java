package io.offsetlab.internal.explore;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Backend;
import io.offsetlab.internal.plan.Input;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.run.Observer;
import io.offsetlab.internal.run.Preparation;
import io.offsetlab.internal.run.Runs;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a subject's points within a budget, a few at a time, and confirms the simplest failure. */
public final class Search {
  /** With the last runs and the confirmation, this comes to about a minute. */
  private static final Duration USUAL_BUDGET = Duration.ofSeconds(52);

  /** Beyond the 5 s after which most clients commit by themselves. */
  private static final Duration WORK_FOR_A_COMMIT = Duration.ofSeconds(7);

  private static final Duration WORK_PAST_A_COMMIT = Duration.ofSeconds(2);
  private static final int MOST_RECORDS = 100_000;
  private static final int TRIES_FOR_A_VERDICT = 3;
  private static final int RUNS_FOR_A_RATE = 5;

  /** What the subject prints was shown in the first run, and would only be repeated. */
  private static final Observer SILENT =
      new Observer() {
        @Override
        public void printed(String line) {}
      };

  private final Explored found;
  private final java.util.function.BiFunction<Plan, Observer, Result> runner;
  private final Observer observer;
  private final @Nullable Duration budget;
  private final long started = System.nanoTime();
  private final List<Point> begun = new ArrayList<>();
  private final Set<Point> running = new HashSet<>();

  private Search(
      Plan plan,
      @Nullable Duration budget,
      java.util.function.BiFunction<Plan, Observer, Result> runner,
      Observer observer) {
    this.found = new Explored(plan);
    this.budget = budget;
    this.runner = runner;
    this.observer = observer;
  }

  /** With no budget, goes on until every kind has been tried. An interrupt keeps what was found. */
  public static Explored run(
      Plan plan,
      Backend backend,
      @Nullable Duration budget,
      java.util.function.BiFunction<Plan, Observer, Result> runner,
      Observer observer) {
    Search search = new Search(plan, budget, runner, observer);
    try {
      search.explore(backend);
    } catch (LabException e) {
      if (!Thread.currentThread().isInterrupted()) {
        throw e;
      }
      search.found.stopped = true;
    }
    search.found.trials.sort(Comparator.comparingInt(trial -> search.begun.indexOf(trial.point())));
    return search.found;
  }

  private Trial runWithNoFault() {
    observer.progress(
        found.plan.name,
        "running " + Words.count(found.plan.input.count(), "record") + " with no fault");
    Plan noting = found.plan.copy();
    noting.notesPoints = true;
    Trial first =
        new Trial(
            Point.NO_FAULT,
            runner.apply(
                noting,
                new Observer() {
                  @Override
                  public void printed(String line) {
                    observer.printed(line);
                  }
                }));
    found.trials.clear();
    found.trials.add(first);
    return first;
  }

  /** Where no effect can be held, only a long enough run has a commit fall inside its work. */
  private boolean supplyMoreRecords(Baseline baseline) {
    Plan plan = found.plan.copy();
    boolean mayBeTimer = !baseline.firstCommit.isZero() && !baseline.outlastsEarlierCommit;
    long needed =
        Math.max(
            WORK_FOR_A_COMMIT.toNanos(),
            mayBeTimer ? baseline.firstCommit.plus(WORK_PAST_A_COMMIT).toNanos() : 0);
    double times = (double) needed / Math.max(1, baseline.workTime.toNanos());
    int count = (int) Math.min(MOST_RECORDS, Math.ceil(plan.input.count() * times / 10) * 10);
    if (baseline.holdsEffects
        || baseline.commitsInWork
        || plan.inputIsFixed
        || (times < 1.15 && !mayBeTimer)
        || count <= plan.input.count()) {
      return false;
    }
    plan.input = Input.numbered(count);
    found.plan = plan;
    found.recordsStep = ".records(" + count + ")";
    return true;
  }

  private void explore(Backend backend) {
    Duration earlierCommit = Duration.ZERO;
    for (Trial first = runWithNoFault(); first.passes(); first = runWithNoFault()) {
      Baseline baseline = new Baseline(first.result().history(), found.plan, earlierCommit);
      if (!supplyMoreRecords(baseline)) {
        found.points = PointFinder.find(baseline, found.plan, backend);
        tryPoints(new Preparation(found.plan).overlapsItself() ? Runs.atOnce(found.plan) : 1);
        break;
      }
      earlierCommit = earlierCommit.isZero() ? baseline.firstCommit : earlierCommit;
    }
    found.failures().stream().findFirst().ifPresent(this::confirm);
  }

  private Trial attempt(Point point) {
    Plan plan = found.plan.copy();
    plan.faults = Stream.concat(plan.faults.stream(), point.planned().stream()).toList();
    return new Trial(point, runner.apply(plan, SILENT));
  }

  private void tryPoints(int atOnce) {
    List<Point> left = new ArrayList<>(found.points.inOrder());
    long firstRun = System.nanoTime() - started;
    try (Runs<Point, Trial> runs = new Runs<>(atOnce, this::attempt)) {
      while (true) {
        for (int free = atOnce - running.size(); free > 0; free--) {
          next(left)
              .ifPresent(
                  point -> {
                    left.remove(point);
                    begun.add(point);
                    running.add(point);
                    runs.start(point);
                  });
        }
        if (running.isEmpty()) {
          return;
        }
        report(firstRun, atOnce);
        Runs.Ended<Point, Trial> ended = runs.next();
        running.remove(ended.input());
        try {
          found.trials.add(ended.result());
        } catch (LabException | IllegalArgumentException e) {
          found.errors.add(
              "The run with "
                  + ended.input().describe()
                  + " could not be judged. "
                  + e.getMessage());
          if (found.errors.size() >= TRIES_FOR_A_VERDICT) {
            return;
          }
        }
      }
    }
  }

  private Optional<Point> next(List<Point> left) {
    boolean inTime = timeLeft() > 0;
    Set<Point.Row> owed = rowsOwed();
    Optional<Point> needed =
        left.stream()
            .filter(point -> owed.contains(point.row()))
            .findFirst()
            .or(() -> left.stream().filter(Point::isAlwaysTried).findFirst());
    return inTime
        ? needed.or(() -> left.stream().findFirst())
        : needed.filter(point -> budget == null);
  }

  /** The required rows that have no verdict, no run under way and tries left. */
  private Set<Point.Row> rowsOwed() {
    Set<Point.Row> owed = new HashSet<>(found.points.rows.keySet());
    Set<Kind> required =
        owed.stream().filter(Point.Row::required).map(Point.Row::kind).collect(toSet());
    owed.removeIf(
        row ->
            (!row.required() && (required.contains(row.kind()) || row.kind() == Kind.SECOND_FAULT))
                || begun.stream().filter(point -> point.row().equals(row)).count()
                    >= TRIES_FOR_A_VERDICT);
    running.forEach(point -> owed.remove(point.row()));
    found.trials.stream()
        .filter(Trial::isConclusive)
        .forEach(trial -> owed.remove(trial.point().row()));
    return owed;
  }

  private long timeLeft() {
    return requireNonNullElse(budget, USUAL_BUDGET).toNanos() - (System.nanoTime() - started);
  }

  /** A run with a fault starts two processes where the first run started one. */
  private void report(long firstRun, int atOnce) {
    int ended = found.trials.size() - 1;
    long each =
        ended < atOnce ? 2 * firstRun / atOnce : (System.nanoTime() - started - firstRun) / ended;
    int owed = (budget == null ? rowsOwed().size() : 0) + running.size();
    observer.progress(
        found.plan.name,
        "%s tried (%s of %s kinds), %s failed, about %s s left"
            .formatted(
                Words.count(ended, "point"),
                found.kindsTried().size(),
                found.kindsOffered().size(),
                found.failures().size(),
                Math.round(Math.max(timeLeft(), owed * each) / 1e9)));
  }

  private void confirm(Trial simplest) {
    observer.progress(found.plan.name, "running the simplest failure again");
    if (!simplest.point().equals(Point.NO_FAULT)
        && (found.plan.program != null || found.plan.sink != null)) {
      found.keepsState = attempt(Point.NO_FAULT).result().judgement().processed().isEmpty();
    }
    found.repeats.add(true);
    while (!found.keepsState
        && found.repeats.size() < (found.repeats.contains(false) ? RUNS_FOR_A_RATE : 2)) {
      found.repeats.add(attempt(simplest.point()).fails());
    }
  }
}
