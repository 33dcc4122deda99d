package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Phrases;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategoryChartBuilder;

/** Runs side by side, as bars. */
public final class BarCharts {
  private static final int HEIGHT = 380;
  private static final int MOST_LABELLED = 16;

  private BarCharts() {}

  /** Lost and duplicated, and stuck where there is any, for each run. */
  public static CategoryChart fates(
      String title, String xTitle, List<String> names, List<Result> results) {
    CategoryChart chart = chart(title, xTitle, "records", names);
    boolean consumers = results.stream().anyMatch(result -> result.history().setup().hasConsumer());
    long highest = 1;
    for (Fate fate :
        List.of(Fate.LOST, consumers ? Fate.DUPLICATED : Fate.STORED_TWICE, Fate.STUCK)) {
      List<Long> counts = results.stream().map(result -> result.count(fate)).toList();
      if (fate != Fate.STUCK || Collections.max(counts) > 0) {
        chart.addSeries(Phrases.of(fate), labels(names), counts).setFillColor(Charts.colour(fate));
        highest = Math.max(highest, Collections.max(counts));
      }
    }
    chart.getStyler().setYAxisMax(highest * 1.12);
    if (names.size() <= MOST_LABELLED) {
      chart.addAnnotation(new BarLabels(chart, value -> Words.number(Math.round(value))));
    }
    return chart;
  }

  /** One measure for each run. */
  public static CategoryChart measure(String measure, List<String> names, List<Double> values) {
    String lowest = names.get(values.indexOf(Collections.min(values)));
    String title =
        "Lowest: " + lowest + ". Highest: " + names.get(values.indexOf(Collections.max(values)));
    CategoryChart chart = chart(title, "", measure, names);
    chart.addSeries(measure, labels(names), values).setFillColor(Charts.SKY);
    chart.getStyler().setLegendVisible(false);
    double highest = Collections.max(values);
    chart
        .getStyler()
        .setYAxisMax(highest > 0 ? highest * 1.12 : 1)
        .setyAxisTickLabelsFormattingFunction(
            highest < 100 ? Charts::plain : value -> Words.number(Math.round(value)));
    chart.addAnnotation(
        new BarLabels(
            chart,
            value ->
                highest < 100
                    ? String.format(Locale.ROOT, "%.2f", value)
                    : Words.number(Math.round(value))));
    return chart;
  }

  private static CategoryChart chart(
      String title, String xTitle, String yTitle, List<String> names) {
    CategoryChart chart =
        new CategoryChartBuilder()
            .width(Charts.WIDTH)
            .height(HEIGHT)
            .title(Charts.shortened(title, 92))
            .xAxisTitle(xTitle)
            .yAxisTitle(yTitle)
            .build();
    Charts.style(chart.getStyler());
    chart
        .getStyler()
        .setPlotGridVerticalLinesVisible(false)
        .setYAxisMin(0.0)
        .setyAxisTickLabelsFormattingFunction(Charts::whole);
    chart.getStyler().setAvailableSpaceFill(0.8);
    int longest = names.stream().mapToInt(String::length).max().orElse(0);
    if (names.size() > 40) {
      chart.getStyler().setXAxisMaxLabelCount(20);
    } else if (longest * names.size() > 105) {
      chart
          .getStyler()
          .setXAxisLabelRotation(25)
          .setXAxisLabelAlignment(org.knowm.xchart.style.AxesChartStyler.TextAlignment.Right);
    }
    return chart;
  }

  /** XChart needs each label once, so a repeated name gets its count. */
  private static List<String> labels(List<String> names) {
    Map<String, Integer> seen = new HashMap<>();
    return names.stream()
        .map(name -> Charts.shortened(name, 40))
        .map(
            name ->
                seen.merge(name, 1, Integer::sum) == 1 ? name : name + " (" + seen.get(name) + ")")
        .toList();
  }
}
