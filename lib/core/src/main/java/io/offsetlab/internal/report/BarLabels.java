package io.offsetlab.internal.report;

import java.awt.Graphics2D;
import java.util.function.DoubleFunction;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategorySeries;
import org.knowm.xchart.internal.chartpart.Annotation;

/**
 * Writes each bar's value above it. XChart's own labels go inside the bar, where a short one has no
 * room.
 */
final class BarLabels extends Annotation {
  private final CategoryChart bars;
  private final DoubleFunction<String> format;

  BarLabels(CategoryChart bars, DoubleFunction<String> format) {
    super(false);
    this.bars = bars;
    this.format = format;
  }

  @Override
  public void paint(Graphics2D g) {
    g.setFont(Charts.TEXT);
    g.setColor(Charts.INK);
    double plotWidth = (double) getXAxisScreenValueForMax() - getXAxisScreenValueForMin();
    double used = plotWidth * bars.getStyler().getPlotContentSize();
    double fill = bars.getStyler().getAvailableSpaceFill();
    int seriesNumber = 0;
    for (CategorySeries series : bars.getSeriesMap().values()) {
      double step = used / series.getYData().size();
      double withinStep =
          (1 - fill) / 2 + fill * (seriesNumber++ + 0.5) / bars.getSeriesMap().size();
      double x = getXAxisScreenValueForMin() + (plotWidth - used) / 2 + step * withinStep;
      for (Number value : series.getYData()) {
        String text = format.apply(value.doubleValue());
        int y = getYAxisScreenValue(value.doubleValue()) - 4;
        g.drawString(text, (int) x - g.getFontMetrics().stringWidth(text) / 2, y);
        x += step;
      }
    }
  }
}
