package io.offsetlab.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.history.ClientState;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Client;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Seek;
import io.offsetlab.internal.history.Event.Subscribe;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.verdict.Story;
import java.awt.Color;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;

class OffsetChartTest {
  private static final Map<String, String> FLINK =
      Map.of("group.id", "group", ClientState.CHECKPOINT_INTERVAL, "500");

  private static Result tenRepeated(int records, int crash) {
    Story story =
        new Story(
                1,
                records,
                PlannedFault.of(FaultSpec.of(Action.HALT).when(Trigger.AFTER_RECORDS, crash)))
            .fetch(0, crash)
            .process(0, 0, crash - 10)
            .commit(0, crash - 10)
            .process(0, crash - 10, crash);
    return Result.of(
        story
            .add(at -> new Fired(at, 1, 0))
            .halt()
            .fetch(0, records)
            .process(0, crash - 10, records)
            .end(Ending.DRAINED));
  }

  @Test
  void aSmallGapIsFramedAndNotTheDrain() {
    XYChart chart = tenRepeated(3000, 40).chart();
    assertThat(chart.getTitle()).isEqualTo("story: 10 records duplicated, none lost");
    assertThat(chart.getStyler().getYAxisMax()).isBetween(40.0, 80.0);
    assertThat(chart.getSeriesMap()).containsKeys("fetched", "processed", "committed");
  }

  @Test
  void aLargeGapIsShownWholeAndShaded() throws IOException {
    XYChart chart =
        Result.of(
                new Story(1, 3000)
                    .fetch(0, 3000)
                    .commit(0, 3000)
                    .process(0, 0, 34)
                    .halt()
                    .end(Ending.QUIET))
            .chart();
    assertThat(chart.getTitle()).contains("2,966 records lost");
    assertThat(chart.getStyler().getYAxisMax()).isGreaterThan(3000);
    assertThat(warmth(chart, 0.92)).as("after the halt").isGreaterThan(20);
    assertThat(warmth(chart, 0.5)).as("while the records could still be processed").isZero();
  }

  private static int warmth(XYChart chart, double across) throws IOException {
    Color shade =
        new Color(
            ImageIO.read(new ByteArrayInputStream(Charts.png(chart)))
                .getRGB((int) (Charts.WIDTH * across), Charts.HEIGHT * 2 / 3));
    return shade.getRed() - shade.getBlue();
  }

  @Test
  void aLongWaitIsShortenedAndTheTicksAfterItStayTrue() {
    TimeAxis axis = new TimeAxis(new double[] {0, 0.5, 1, 61, 62});
    assertThat(axis.place(1)).isEqualTo(1);
    assertThat(axis.place(62)).isLessThan(3);
    assertThat(axis.label(axis.place(61.5))).isEqualTo("61.5");
    assertThat(axis.label(axis.place(30))).isBlank();
    assertThat(new TimeAxis(new double[] {0, 2, 4, 6, 10}).waits).isEmpty();
  }

  /** Process 1 is halted after 4 of 20 records, and seconds later process 2 seeks to an offset. */
  private static Story restartedAt(long offset, String firstSeek, Map<String, String> settings) {
    GroupPartition partition = Story.READING.partition(0);
    Story story =
        new Story(1, 20, PlannedFault.of(FaultSpec.of(Action.HALT).when(Trigger.AFTER_RECORDS, 4)));
    story
        .add(at -> new Client(at, 1, 0, settings))
        .add(at -> new Subscribe(at, 1, 0, List.of("topic"), false))
        .add(at -> new Seek(at, 1, 0, partition, firstSeek.equals("seek()") ? 0 : -1, firstSeek))
        .fetch(0, 20)
        .process(0, 0, 4)
        .add(at -> new Fired(at, 1, 0))
        .die()
        .start(Role.REPLACEMENT);
    story.time += 2_000_000_000L;
    return story
        .subscribe()
        .add(at -> new Assign(at, 2, 0, partition))
        .add(at -> new Seek(at, 2, 0, partition, offset, "seek()"));
  }

  @Test
  void aRestoredCheckpointIsDrawnWithinTheChart() {
    XYChart chart =
        Result.of(restartedAt(20, "seekToBeginning()", FLINK).end(Ending.QUIET)).chart();
    assertThat(chart.getSeriesMap()).containsKeys("checkpoint", "jump at the restart");
    assertThat(chart.getSeriesMap().get("checkpoint").getYData()).containsOnly(20);
    XYSeries jump = chart.getSeriesMap().get("jump at the restart");
    assertThat(jump.getYData()).startsWith(4).endsWith(20);
    assertThat(jump.getXMax()).isGreaterThan(2).isLessThan(chart.getStyler().getXAxisMax());
  }

  @Test
  void aSeekThatNeedNotComeFromACheckpointIsOnlyAJump() {
    for (Story story :
        List.of(
            restartedAt(2, "seek()", FLINK),
            restartedAt(2, "seekToBeginning()", Map.of("group.id", "group")))) {
      assertThat(Result.of(story.end(Ending.QUIET)).chart().getSeriesMap())
          .containsKey("jump at the restart")
          .doesNotContainKey("checkpoint");
    }
  }

  @Test
  void aRestartWhereTheWorkHadStoppedIsNoJump() {
    XYChart chart = Result.of(restartedAt(4, "seekToBeginning()", FLINK).end(Ending.QUIET)).chart();
    assertThat(chart.getSeriesMap())
        .containsKey("checkpoint")
        .doesNotContainKey("jump at the restart");
  }

  @Test
  void barsSayWhatVariesAndHaveNoEmptySeries() {
    List<Result> results = List.of(tenRepeated(50, 20), tenRepeated(50, 40));
    assertThat(BarCharts.title(results)).isEqualTo("Records duplicated, by fault; none lost");
    assertThat(BarCharts.fates("", "", List.of("a", "b"), results).getSeriesMap())
        .containsOnlyKeys("duplicated");
  }

  @Test
  void aCrashDeepInALongRunIsZoomedIntoWithFewPoints() {
    XYChart chart = tenRepeated(200_000, 150_000).chart();
    assertThat(chart.getStyler().getYAxisMax() - chart.getStyler().getYAxisMin()).isLessThan(200);
    assertThat(chart.getSeriesMap().values()).allMatch(series -> series.getXData().length < 4000);
  }

  @Test
  void barsAreDrawnForFewRunsAndForMany() {
    for (int runs : List.of(1, 60)) {
      CategoryChart chart =
          BarCharts.fates(
              "title",
              "point",
              Collections.nCopies(runs, "same name"),
              Collections.nCopies(runs, tenRepeated(50, 40)));
      assertThat(chart.getSeriesMap().get("duplicated").getYData())
          .hasSize(runs)
          .allMatch(value -> value.longValue() == 10);
      assertThat(Charts.png(chart)).isNotEmpty();
    }
  }

  @Test
  void aRunInWhichNothingHappenedStillHasAReport() {
    assertThat(Pages.run(Result.of(new Story(8, 5).end(Ending.QUIET))))
        .contains("STUCK", "data:image/png;base64,");
  }
}
