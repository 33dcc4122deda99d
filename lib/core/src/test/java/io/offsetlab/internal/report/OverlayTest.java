package io.offsetlab.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.Fate;
import io.offsetlab.internal.report.Overlay.Area;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;

/** Each chart is drawn with and without its labels, and must show the same data both times. */
class OverlayTest {
  private static final Color LINE = Color.MAGENTA;

  /** The points are pairs of a time and a value. The chart is 10 wide and 100 high. */
  private static BufferedImage draw(
      double[] points, String label, BiConsumer<Overlay, String> content) {
    XYChart chart = Charts.timeChart("title", "x", "y", Charts.HEIGHT);
    StepLine line = new StepLine(0, 10);
    for (int i = 0; i < points.length; i += 2) {
      line.step(points[i], points[i + 1]);
    }
    Charts.addLines(chart, "line", List.of(line.until(10)), LINE, Charts.solid(3));
    Overlay overlay = new Overlay(chart, 0, 10, 0, 100);
    content.accept(overlay, label);
    Charts.frame(chart, 0, 10, 0, 100);
    chart.addAnnotation(overlay);
    return BitmapEncoder.getBufferedImage(chart);
  }

  private static void assertUncovered(
      Predicate<Color> isData, BiConsumer<Overlay, String> content, double... points) {
    BufferedImage bare = draw(points, "", content);
    BufferedImage labelled = draw(points, "a label of the usual length", content);
    int data = 0;
    int changed = 0;
    int covered = 0;
    for (int x = 0; x < bare.getWidth(); x++) {
      for (int y = 0; y < bare.getHeight(); y++) {
        boolean counts = isData.test(new Color(bare.getRGB(x, y)));
        boolean differs = bare.getRGB(x, y) != labelled.getRGB(x, y);
        data += counts ? 1 : 0;
        changed += differs ? 1 : 0;
        covered += counts && differs ? 1 : 0;
      }
    }
    assertThat(data).as("pixels of data").isGreaterThan(500);
    assertThat(changed).as("pixels of the label").isGreaterThan(300);
    assertThat(covered).as("pixels of data under the label").isZero();
  }

  private static boolean isLine(Color colour) {
    return colour.getRed() - colour.getGreen() > 150;
  }

  private static boolean isColoured(Color colour) {
    return Math.abs(colour.getRed() - colour.getGreen()) > 15;
  }

  @Test
  void aTruncationsLabelLeavesTheLogsLine() {
    assertUncovered(
        OverlayTest::isLine,
        (overlay, label) -> overlay.box(new Area(1, 8, 40, 60), Fate.LOST, label),
        new double[] {0, 40, 1, 50, 7, 60, 8, 40});
  }

  @Test
  void aBandsLabelLeavesALineThatRunsAlongIt() {
    assertUncovered(
        OverlayTest::isLine,
        (overlay, label) -> overlay.span(0, 35, 65, Fate.LOST, label),
        new double[] {0, 50});
  }

  @Test
  void aThinBandsLabelLeavesTheBandAndTheDeliveries() {
    assertUncovered(
        OverlayTest::isColoured,
        (overlay, label) -> {
          for (int time = 0; time < 10; time++) {
            overlay.box(new Area(time, time + 0.4, 42, 60), Charts.GREEN, "");
          }
          overlay.span(0, 50, 52, Fate.LOST, label);
        },
        new double[] {0, 5});
  }

  @Test
  void labelsOfCrowdedMarksLeaveTheLineBelowThem() {
    assertUncovered(
        OverlayTest::isLine,
        (overlay, label) ->
            List.of(4.0, 4.1, 4.2, 4.3).forEach(time -> overlay.mark(time, label, false)),
        new double[] {0, 88});
  }

  @Test
  void aRemarkLeavesALowLine() {
    assertUncovered(
        OverlayTest::isLine, (overlay, label) -> overlay.remark(5, 0, label), new double[] {0, 4});
  }

  @Test
  void aLanesNameLeavesAHighLine() {
    assertUncovered(
        OverlayTest::isLine,
        (overlay, label) -> overlay.lane(50, label),
        new double[] {0, 46, 5, 10});
  }

  @Test
  void theTextInABoxLeavesTheLineThroughIt() {
    assertUncovered(
        OverlayTest::isLine,
        (overlay, label) -> overlay.box(new Area(2, 8, 30, 60), Charts.GREEN, label),
        new double[] {0, 57});
  }
}
