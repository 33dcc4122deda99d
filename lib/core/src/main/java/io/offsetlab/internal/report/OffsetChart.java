package io.offsetlab.internal.report;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Fate;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.XYChart;

/**
 * Time across, offset up: what was fetched, processed and committed, with the faults and what they
 * cost.
 */
public final class OffsetChart {
  private static final int MOST_LANES = 6;
  private static final int MOST_SPANS = 100;

  /** Room above the lines for the marks' labels, and in each lane for its name. */
  private static final double HEADROOM = 0.14;

  private static final double LANE_FILL = 0.68;
  private static final List<Fate> SHADED =
      List.of(Fate.LOST, Fate.DUPLICATED, Fate.STUCK, Fate.UNCERTAIN, Fate.SKIPPED);

  private final History history;
  private final @Nullable Judgement judgement;
  private final LongToDoubleFunction clock;
  private final Map<Integer, Window> windows = new TreeMap<>();
  private final Map<Integer, Double> ends = new HashMap<>();
  private final double left;
  private final double right;

  private OffsetChart(History history, @Nullable Judgement judgement, List<Integer> partitions) {
    this.history = history;
    this.judgement = judgement;
    this.clock = history.clock();
    partitions.forEach(
        partition -> windows.put(partition, Window.of(history, judgement, partition)));
    history
        .of(Kind.EXIT)
        .forEach(exit -> ends.put(exit.process(), clock.applyAsDouble(history.endOf(exit))));
    double start = clock.applyAsDouble(firstInWindow().orElse(history.origin()));
    double length = Math.max(0.05, clock.applyAsDouble(lastOfInterest()) - start);
    this.left = start - length * 0.01;
    this.right = start + length * (judgement == null ? 1.02 : 1.14);
  }

  /** The partitions that something happened to come first. Without a judgement, the run so far. */
  public static XYChart of(History history, @Nullable Judgement judgement) {
    Stream<Integer> affected =
        judgement == null
            ? Stream.empty()
            : judgement.findings().stream()
                .flatMap(finding -> finding.records().partitions().stream());
    List<Integer> partitions =
        Stream.concat(affected, history.expected().partitions().stream())
            .distinct()
            .limit(MOST_LANES)
            .toList();
    return new OffsetChart(history, judgement, partitions.isEmpty() ? List.of(0) : partitions)
        .draw();
  }

  public static XYChart of(History history, Judgement judgement, int partition) {
    return new OffsetChart(history, judgement, List.of(partition)).draw();
  }

  static List<RecordSet.Range> ranges(Judgement judgement, int partition) {
    return SHADED.stream()
        .flatMap(fate -> judgement.records(fate).ranges().stream())
        .filter(range -> range.partition() == partition)
        .toList();
  }

  private Optional<Long> firstInWindow() {
    return history
        .of(Kind.FETCH)
        .filter(
            fetch ->
                windows.containsKey(fetch.partition())
                    && fetch.end() > window(fetch.partition()).low())
        .map(Event::time)
        .findFirst();
  }

  /** The last time that a line moves within the windows, or that something is marked. */
  private long lastOfInterest() {
    if (judgement == null) {
      return Event.now();
    }
    long stop = history.stopTime();
    LongStream moves =
        Stream.of(
                history.of(Kind.DONE),
                history.of(Kind.FETCH),
                history.of(Kind.POSITION).filter(event -> isFirstPosition(event)),
                history.of(Kind.COMMIT).filter(commit -> commit.time() < stop))
            .flatMap(events -> events)
            .filter(
                event ->
                    windows.containsKey(event.partition())
                        && event.offset() <= window(event.partition()).high())
            .mapToLong(Event::time);
    LongStream marks =
        LongStream.concat(
            history.firings().stream().mapToLong(Firing::time),
            history.of(Kind.START).mapToLong(Event::time));
    return LongStream.concat(moves, marks).max().orElse(history.origin());
  }

  private boolean isFirstPosition(Event position) {
    return history
        .of(Kind.FETCH, position.partition())
        .noneMatch(fetch -> fetch.process() == position.process());
  }

  private Window window(int partition) {
    return requireNonNull(windows.get(partition));
  }

  private XYChart draw() {
    int lanes = windows.size();
    int partitions =
        Math.max(history.finalOffsets().size(), history.expected().partitions().size());
    String yTitle =
        lanes > 1
            ? "offset, by partition"
                + (partitions > lanes ? " (" + lanes + " of " + partitions + ")" : "")
            : partitions > 1
                ? "offset in partition " + windows.keySet().iterator().next()
                : "offset";
    String title =
        Charts.title(
            history.setup().name(),
            judgement == null ? "running" : Summary.outcome(history, judgement));
    XYChart chart =
        Charts.timeChart(
            title,
            "seconds since the first " + (history.stored().isPresent() ? "send" : "batch"),
            yTitle,
            lanes > 2 ? 160 + 85 * lanes : Charts.HEIGHT);
    Window only = windows.values().iterator().next();
    double bottom = lanes > 1 ? 0 : (double) only.low();
    double top =
        lanes > 1 ? lanes + (lanes > 2 ? 0.5 : 0.3) : only.high() + only.height() * HEADROOM;
    Overlay overlay = new Overlay(chart, left, right, bottom, top);
    int lane = lanes;
    for (int partition : windows.keySet()) {
      Window window = window(partition);
      int floor = --lane;
      double ceiling = lanes > 1 ? window.high() + window.height() * 0.1 : top;
      LongToDoubleFunction y =
          offset -> {
            double shown =
                Math.max(
                    (double) window.low(),
                    Math.min((double) offset, lanes > 1 ? ceiling : top + window.height()));
            return lanes > 1
                ? floor + 0.04 + (shown - window.low()) / window.height() * LANE_FILL
                : shown;
          };
      drawLines(chart, partition, y);
      shade(overlay, partition, y);
      if (lanes > 1) {
        overlay.lane(
            floor + 1,
            "partition " + partition + ", offsets " + window.low() + " to " + window.high());
      } else if (window.cropped() && judgement != null) {
        overlay.remark(bottom, "the lines go on to offset " + history.expected().end(partition));
      }
    }
    mark(overlay);
    chart
        .getStyler()
        .setYAxisTicksVisible(lanes == 1)
        .setPlotGridHorizontalLinesVisible(lanes == 1);
    Charts.frame(chart, left, right, bottom, top);
    chart.addAnnotation(overlay);
    return chart;
  }

  private void drawLines(XYChart chart, int partition, LongToDoubleFunction y) {
    Map<Integer, StepLine> fetched = new TreeMap<>();
    Map<Integer, StepLine> processed = new TreeMap<>();
    // Workers finish out of order, so a processed line goes down only when records are fetched
    // again.
    Map<Integer, Long> highest = new HashMap<>();
    Map<Integer, Double> lineEnds = new HashMap<>(ends);
    List<StepLine> committed = new ArrayList<>(List.of(new StepLine(left, right)));
    history
        .allEvents()
        .filter(event -> event.partition() == partition)
        .forEach(
            event -> {
              double time = clock.applyAsDouble(event.time());
              switch (event.kind()) {
                case FETCH -> {
                  line(fetched, event, y).step(time, y.applyAsDouble(event.end()));
                  line(processed, event, y);
                  highest.merge(event.process(), event.offset(), Math::min);
                }
                case DONE ->
                    line(processed, event, y)
                        .step(
                            time,
                            y.applyAsDouble(
                                highest.merge(event.process(), event.offset() + 1, Math::max)));
                case POSITION -> {
                  if (event.offset() >= 0) {
                    line(fetched, event, y).step(time, y.applyAsDouble(event.offset()));
                  }
                }
                case COMMIT -> {
                  if (event.offset() >= 0) {
                    committed.get(0).step(time, y.applyAsDouble(event.offset()));
                  } else {
                    // A deleted commit is no commit of 0, so the line ends.
                    committed.get(0).until(time);
                    committed.add(0, new StepLine(left, right));
                  }
                }
                case REVOKE -> lineEnds.merge(event.process(), time, Math::min);
                case ASSIGN ->
                    lineEnds.put(event.process(), ends.getOrDefault(event.process(), right));
                default -> {}
              }
              if (event.is(Kind.DONE) && time > lineEnds.getOrDefault(event.process(), right)) {
                lineEnds.put(event.process(), time);
              }
            });
    double stop =
        history.stopTime() == Long.MAX_VALUE ? right : clock.applyAsDouble(history.stopTime());
    IntToDoubleFunction end =
        process ->
            lineEnds.getOrDefault(process, right) >= stop
                ? right
                : lineEnds.getOrDefault(process, right);
    fetched.forEach(
        (process, line) ->
            Charts.addLine(
                chart,
                "fetched",
                line.until(end.applyAsDouble(process)),
                Charts.GREY,
                Charts.solid(5)));
    processed.forEach(
        (process, line) ->
            Charts.addLine(
                chart,
                "processed",
                line.until(end.applyAsDouble(process)),
                Charts.BLUE,
                Charts.solid(2.2f)));
    committed.get(0).until(right);
    committed.forEach(
        line ->
            Charts.addLine(
                chart, "committed", line, Charts.ORANGE.darker(), Charts.dashed(2.6f, 8, 4)));
  }

  /** A process's line, which begins at the first offset that it was given. */
  private StepLine line(Map<Integer, StepLine> byProcess, Event event, LongToDoubleFunction y) {
    return byProcess.computeIfAbsent(
        event.process(),
        process -> {
          StepLine line = new StepLine(left, right);
          line.step(clock.applyAsDouble(event.time()), y.applyAsDouble(event.offset()));
          return line;
        });
  }

  private void shade(Overlay overlay, int partition, LongToDoubleFunction y) {
    if (judgement == null) {
      return;
    }
    for (Fate fate : SHADED) {
      List<RecordSet.Range> ranges =
          judgement.records(fate).ranges().stream()
              .filter(range -> range.partition() == partition)
              .toList();
      long count = ranges.stream().mapToLong(RecordSet.Range::count).sum();
      for (int i = 0; i < Math.min(ranges.size(), MOST_SPANS); i++) {
        RecordSet.Range range = ranges.get(i);
        String where =
            ranges.size() > 1
                ? " in " + ranges.size() + " ranges"
                : (count == 1 ? ": offset " : ": offsets ")
                    + Words.range(range.first(), range.end());
        overlay.span(
            y.applyAsDouble(range.first()),
            y.applyAsDouble(range.end()),
            Charts.colour(fate),
            i == 0 ? Words.number(count) + " " + fate.words() + where : "");
      }
    }
  }

  private void mark(Overlay overlay) {
    List<Firing> firings =
        history.firings().stream().filter(firing -> !firing.offsets().isEmpty()).limit(4).toList();
    List<Standing> standings = Standing.at(history, firings.stream().map(Firing::time).toList());
    for (int i = 0; i < firings.size(); i++) {
      String standing =
          firings.size() == 1
              ? ", " + Words.number(standings.get(i).processed()) + " processed"
              : "";
      overlay.mark(
          clock.applyAsDouble(firings.get(i).time()), firings.get(i).action() + standing, true);
    }
    for (Event event : history.events()) {
      double time = clock.applyAsDouble(event.time());
      if (event.is(Kind.START) && event.text().equals("replacement")) {
        overlay.mark(time, "restart", false);
      } else if (event.is(Kind.STEP)) {
        overlay.mark(time, event.text(), false);
      } else if (event.is(Kind.DELETE)) {
        overlay.mark(time, "deleted before " + event.offset(), false);
      }
    }
  }
}
