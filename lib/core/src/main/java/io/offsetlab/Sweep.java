package io.offsetlab;

import io.offsetlab.internal.report.BarCharts;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.report.Tables;
import io.offsetlab.internal.support.Words;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.knowm.xchart.CategoryChart;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.Table;

/**
 * One experiment under the same fault at each of many points. In a notebook it shows as a chart.
 */
public final class Sweep {
  private final String name;
  private final int first;
  private final List<Fault> faults;
  private final List<Run> runs;

  Sweep(String name, int first, List<Fault> faults, List<Run> runs) {
    this.name = name;
    this.first = first;
    this.faults = faults;
    this.runs = List.copyOf(runs);
  }

  /** The runs, from the first point to the last. */
  public List<Run> runs() {
    return runs;
  }

  /** A row for each point, with its verdict and counts. */
  public Table table() {
    return Tables.sideBySide(
        IntColumn.create("point", IntStream.range(first, first + runs.size())), results());
  }

  /** Lost and duplicated records by point. */
  public CategoryChart chart() {
    List<String> points =
        IntStream.range(first, first + runs.size()).mapToObj(Integer::toString).toList();
    String point = "(?<=after |offset |request )[\\d,]+( (record|send|commit))?s?";
    String atAnyPoint = faults.get(0).toString().replaceFirst(point, "n$1");
    String xTitle = atAnyPoint.replaceFirst("n (record|send|commit)", "n $1s");
    return BarCharts.fates(headline(), xTitle, points, results());
  }

  /**
   * Fails unless every run passes {@link Run#assertNoLoss()}. Names the first losing point, and how
   * to rerun it.
   */
  public Sweep assertNoLoss() {
    OptionalInt failing = firstWhere(run -> run.verdict() == Verdict.LOST);
    failing = failing.isPresent() ? failing : firstWhere(run -> !run.showsNoLoss());
    if (failing.isPresent()) {
      int index = failing.getAsInt();
      Fault fault = faults.get(index);
      String which =
          "%s. The first to fail is point %s (%s).".formatted(headline(), first + index, fault);
      String rerun = ".fault(" + fault.planned().asCode() + ").run() in place of .sweep(...).";
      throw runs.get(index).failure(which + " To rerun just that, use " + rerun);
    }
    return this;
  }

  private OptionalInt firstWhere(Predicate<Run> test) {
    return IntStream.range(0, runs.size()).filter(i -> test.test(runs.get(i))).findFirst();
  }

  private List<Result> results() {
    return runs.stream().map(Run::result).toList();
  }

  String headline() {
    long losing = runs.stream().filter(run -> run.verdict() == Verdict.LOST).count();
    long unproved = runs.stream().filter(run -> !run.showsNoLoss()).count();
    String points = Words.count(runs.size(), "point");
    if (losing > 0) {
      return name + ": records lost at " + losing + " of " + points;
    }
    return name
        + (unproved > 0
            ? ": stuck or inconclusive at " + unproved + " of " + points
            : ": nothing lost at any of " + points);
  }

  @Override
  public String toString() {
    return headline() + "\n" + table().printAll();
  }
}
