package io.offsetlab;

import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.report.BarCharts;
import io.offsetlab.internal.report.Grid;
import io.offsetlab.internal.report.Pages;
import io.offsetlab.internal.report.Reports;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.report.Tables;
import io.offsetlab.internal.support.Words;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.knowm.xchart.CategoryChart;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Runs side by side. In a notebook it shows as a table and a chart. Immutable. */
public final class Comparison {
  private final List<Run> runs;
  private final Map<String, List<Double>> measures;

  private Comparison(List<Run> runs, Map<String, List<Double>> measures) {
    this.runs = runs;
    this.measures = measures;
  }

  /** Puts finished runs side by side, in this order. */
  public static Comparison of(Run... runs) {
    return of(List.of(runs));
  }

  /** Puts a list of finished runs side by side, in its order. */
  public static Comparison of(List<Run> runs) {
    Limits.atLeast("The number of runs to compare", runs.size(), 1);
    return new Comparison(List.copyOf(runs), Map.of());
  }

  /** Runs these experiments, as {@link #run(List)} does. */
  public static Comparison run(Experiment... experiments) {
    return run(List.of(experiments));
  }

  /**
   * Runs experiments under one line of progress, as many at a time as the lowest {@link
   * Experiment#parallelism} among them allows.
   */
  public static Comparison run(List<Experiment> experiments) {
    Limits.atLeast("The number of experiments to compare", experiments.size(), 1);
    return of(Batch.run("comparison", experiments, "run"));
  }

  /** Adds a column, such as {@code .with("records a second", Run::recordsPerSecond)}. */
  public Comparison with(String column, ToDoubleFunction<Run> measure) {
    Map<String, List<Double>> extended = new LinkedHashMap<>(measures);
    extended.put(
        Limits.text("A column's name", column), runs.stream().map(measure::applyAsDouble).toList());
    return new Comparison(runs, extended);
  }

  /** The runs, in the order in which they were given. */
  public List<Run> runs() {
    return runs;
  }

  /** A row for each run: its verdict, its counts and the added columns. */
  public Table table() {
    Table table = Tables.sideBySide(StringColumn.create("run", names()), results());
    measures.forEach((name, values) -> table.addColumns(Tables.measure(name, values)));
    return table;
  }

  /**
   * For runs named "row / column": what each came to, as a grid. Runs with the same name share a
   * cell, which says how many of them lost records.
   */
  public Table grid() {
    return Grid.of(results());
  }

  /** The first run with this name. */
  public Run get(String name) {
    for (Run run : runs) {
      if (run.name().equals(name)) {
        return run;
      }
    }
    throw new IllegalArgumentException(
        "No run is named \"%s\". There are %s.".formatted(name, names()));
  }

  /** Lost and duplicated records for each run. */
  public CategoryChart chart() {
    return BarCharts.fates(BarCharts.title(results()), "", names(), results());
  }

  /**
   * Writes the chart, the table and each run's verdict as one self-contained HTML file, and returns
   * its absolute path.
   */
  public Path save(Path file) {
    return Reports.save(file, () -> Pages.comparison(headline(), chart(), table(), results()));
  }

  private String headline() {
    long losing = runs.stream().filter(run -> run.lost().count() > 0).count();
    long repeating = runs.stream().filter(run -> run.duplicated().count() > 0).count();
    long unproved = runs.stream().filter(run -> !run.showsNoLoss()).count() - losing;
    return "Of %s, %s lost records and %s duplicated some%s"
        .formatted(
            Words.count(runs.size(), "run"),
            losing == 0 ? "none" : losing,
            repeating == 0 ? "none" : repeating,
            unproved > 0 ? "; " + unproved + " proved nothing" : "");
  }

  /** One of the columns added by {@link #with}. */
  public CategoryChart chart(String column) {
    List<Double> values = measures.get(column);
    if (values == null) {
      throw new IllegalArgumentException(
          "No column \"%s\" was added with .with(...). There are %s."
              .formatted(column, measures.keySet()));
    }
    return BarCharts.measure(column, names(), values);
  }

  private List<String> names() {
    return runs.stream().map(Run::name).toList();
  }

  private List<Result> results() {
    return runs.stream().map(Run::result).toList();
  }

  @Override
  public String toString() {
    return table().printAll();
  }
}
