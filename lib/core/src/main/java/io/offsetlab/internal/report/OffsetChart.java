package io.offsetlab.internal.report;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Assign;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Commit;
import io.offsetlab.internal.history.Event.Delete;
import io.offsetlab.internal.history.Event.Disposed;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Position;
import io.offsetlab.internal.history.Event.Revoke;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Start;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordCounts;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Commits;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
  private static final int MOST_SEEKS = 3;

  /** Room above the lines for the marks' labels, and in each lane for its name. */
  private static final double HEADROOM = 0.14;

  private static final double LANE_FILL = 0.68;
  private static final List<Fate> SHADED =
      List.of(Fate.LOST, Fate.DUPLICATED, Fate.STUCK, Fate.UNCERTAIN, Fate.SKIPPED);

  private final History history;
  private final @Nullable Judgement judgement;
  private final TimeAxis axis;
  private final List<Loss> losses;
  private final double last;
  private final LongToDoubleFunction clock;
  private final Map<GroupPartition, Window> windows = new LinkedHashMap<>();
  private final Map<Integer, Double> ends = new HashMap<>();
  private final double left;
  private final double right;

  private OffsetChart(
      History history, @Nullable Judgement judgement, List<GroupPartition> partitions) {
    this.history = history;
    this.judgement = judgement;
    partitions.forEach(each -> windows.put(each, Window.of(history, judgement, each)));
    // A run with a producer has its losses by place, and their events by offset.
    this.losses =
        judgement == null || history.stored().isPresent()
            ? List.of()
            : Loss.all(history, judgement);
    long first = firstInWindow().orElse(history.origin());
    LongToDoubleFunction seconds = history.clock();
    double[] moments =
        LongStream.concat(LongStream.of(first), ofInterest().filter(time -> time > first))
            .sorted()
            .mapToDouble(seconds)
            .toArray();
    TimeAxis shortened = new TimeAxis(moments);
    this.axis = shortened;
    this.clock = time -> shortened.place(seconds.applyAsDouble(time));
    this.last = axis.place(moments[moments.length - 1]);
    for (Exit exit : history.of(Exit.class).toList()) {
      ends.put(exit.process(), clock.applyAsDouble(history.endOf(exit)));
    }
    double start = moments[0];
    double length = Math.max(0.05, last - start);
    this.left = start - length * 0.01;
    this.right = start + length * (judgement == null ? 1.02 : 1.14);
  }

  /** The partitions that something happened to are chosen first. */
  static List<GroupPartition> lanes(@Nullable Judgement judgement, RecordSet all, int most) {
    Stream<GroupPartition> affected =
        Stream.ofNullable(judgement)
            .flatMap(judged -> judged.outcomes().stream())
            .flatMap(outcome -> outcome.records().partitions().stream());
    return Stream.concat(affected, all.partitions().stream())
        .distinct()
        .limit(most)
        .sorted(
            Comparator.comparing((GroupPartition each) -> each.reading().toString())
                .thenComparing(GroupPartition::number))
        .toList();
  }

  /** Without a judgement, the run so far. */
  public static XYChart of(History history, @Nullable Judgement judgement) {
    List<GroupPartition> partitions = lanes(judgement, history.ledger().owed(), MOST_LANES);
    GroupPartition first = history.setup().first().partition(0);
    return new OffsetChart(history, judgement, partitions.isEmpty() ? List.of(first) : partitions)
        .draw();
  }

  public static XYChart of(History history, Judgement judgement, GroupPartition partition) {
    return new OffsetChart(history, judgement, List.of(partition)).draw();
  }

  static List<RecordSet.Range> ranges(Judgement judgement, GroupPartition partition) {
    return SHADED.stream()
        .flatMap(fate -> judgement.records(fate).where(partition::equals).ranges().stream())
        .toList();
  }

  private Optional<Long> firstInWindow() {
    return history
        .of(Fetch.class)
        .filter(fetch -> windows.containsKey(fetch.partition()))
        .filter(fetch -> fetch.end() > window(fetch.partition()).low())
        .map(Event::time)
        .findFirst();
  }

  /** The times at which a line moves within the windows, or something is marked. */
  private LongStream ofInterest() {
    long stop = history.stop().time();
    LongStream moves =
        Stream.<Stream<? extends InPartition>>of(
                history.of(Phase.DONE),
                history.of(Fetch.class),
                history.of(Position.class).filter(this::isFirstPosition),
                history.of(Commit.class).filter(commit -> commit.time() < stop),
                history.of(Disposed.class).filter(stored -> stored.time() < stop))
            .flatMap(events -> events)
            .filter(event -> windows.containsKey(event.partition()))
            .filter(event -> event.offset() <= window(event.partition()).high())
            .mapToLong(Event::time);
    if (judgement == null) {
      // Shortening a wait that is still going on would make the chart stand still.
      return LongStream.rangeClosed(0, 10)
          .map(i -> history.origin() + (Event.now() - history.origin()) * i / 10);
    }
    LongStream marks =
        history.events().stream()
            .filter(
                event ->
                    event instanceof Fired
                        || event instanceof Start
                        || event instanceof Change
                        || event instanceof Delete)
            .mapToLong(Event::time);
    LongStream harms =
        losses.stream()
            .flatMap(loss -> Stream.ofNullable(loss.commit()))
            .mapToLong(Commits.Traced::time);
    LongStream seeks =
        windows.keySet().stream()
            .flatMap(this::startingSeeks)
            .mapToLong(each -> each.seek().time());
    return Stream.of(moves, marks, harms, seeks).flatMapToLong(times -> times);
  }

  private Stream<StartingSeek> startingSeeks(GroupPartition partition) {
    return judgement == null
        ? Stream.empty()
        : StartingSeek.all(history, partition).stream().limit(MOST_SEEKS);
  }

  private boolean isFirstPosition(Position position) {
    return history
        .of(Fetch.class, position.partition())
        .noneMatch(fetch -> fetch.process() == position.process());
  }

  private Window window(GroupPartition partition) {
    return requireNonNull(windows.get(partition));
  }

  private XYChart draw() {
    int lanes = windows.size();
    int partitions =
        Math.max(history.finalOffsets().size(), history.ledger().owed().partitions().size());
    String ofAll = partitions > lanes ? " (" + lanes + " of " + partitions + ")" : "";
    String yTitle =
        lanes > 1
            ? "offset, by partition" + ofAll
            : partitions > 1 ? "offset in " + name(windows.keySet().iterator().next()) : "offset";
    String xTitle = "seconds since the first " + (history.stored().isPresent() ? "send" : "batch");
    int height = lanes > 2 ? 160 + 85 * lanes : Charts.HEIGHT;
    XYChart chart = Charts.timeChart(Charts.title(history, judgement), xTitle, yTitle, height);
    Window only = windows.values().iterator().next();
    double bottom = lanes > 1 ? 0 : (double) only.low();
    double top =
        lanes > 1 ? lanes + (lanes > 2 ? 0.5 : 0.3) : only.high() + only.height() * HEADROOM;
    Overlay overlay = new Overlay(chart, left, right, bottom, top);
    int lane = lanes;
    for (GroupPartition partition : windows.keySet()) {
      Window window = window(partition);
      int floor = --lane;
      double ceiling = lanes > 1 ? window.high() + window.height() * 0.1 : top + window.height();
      double low = (double) window.low();
      LongToDoubleFunction y =
          offset -> {
            double shown = Math.max(low, Math.min((double) offset, ceiling));
            return lanes > 1 ? floor + 0.04 + (shown - low) / window.height() * LANE_FILL : shown;
          };
      drawCheckpoints(chart, overlay, partition, y);
      drawLines(chart, partition, y);
      drawJumps(chart, overlay, partition, y);
      if (history.ledger().shares().has(partition.group())) {
        DeliveryBoxes.draw(history, partition, chart, overlay, y);
      }
      shade(overlay, partition, y);
      if (lanes > 1) {
        overlay.lane(
            floor + 1, name(partition) + ", offsets " + window.low() + " to " + window.high());
      } else if (window.cropped() && judgement != null) {
        overlay.remark(
            right, bottom, "the lines go on to offset " + history.ledger().owed().end(partition));
      }
    }
    mark(overlay);
    chart.getStyler().setxAxisTickLabelsFormattingFunction(axis::label);
    for (TimeAxis.Wait wait : axis.waits) {
      overlay.shortened(
          wait.from(),
          wait.from() + wait.width(),
          Words.seconds(wait.width() + wait.cut()) + ", shortened");
    }
    chart.getStyler().setYAxisTicksVisible(lanes == 1);
    chart.getStyler().setPlotGridHorizontalLinesVisible(lanes == 1);
    Charts.frame(chart, left, right, bottom, top);
    chart.addAnnotation(overlay);
    return chart;
  }

  private String name(GroupPartition partition) {
    String reading = history.setup().hasSeveralReadings() ? partition.reading() + ", " : "";
    return reading + "partition " + partition.number();
  }

  private void drawLines(XYChart chart, GroupPartition partition, LongToDoubleFunction y) {
    Map<Integer, StepLine> fetched = new TreeMap<>();
    Map<Integer, StepLine> processed = new TreeMap<>();
    // Workers finish out of order, so a processed line goes down only when records are fetched
    // again.
    Map<Integer, Long> highest = new HashMap<>();
    Map<Integer, Double> lineEnds = new HashMap<>(ends);
    List<StepLine> committed = new ArrayList<>(List.of(new StepLine(left, right)));
    Stream<InPartition> events =
        history.allEvents().filter(InPartition.class::isInstance).map(InPartition.class::cast);
    events
        .filter(event -> event.partition().equals(partition))
        .forEach(
            event -> {
              double time = clock.applyAsDouble(event.time());
              int process = event.process();
              if (event instanceof Fetch fetch) {
                line(fetched, event, y).step(time, y.applyAsDouble(fetch.end()));
                line(processed, event, y);
                highest.merge(process, event.offset(), Math::min);
              } else if (event instanceof Handling handling && handling.phase() == Phase.DONE) {
                long reached = highest.merge(process, event.offset() + 1, Math::max);
                line(processed, event, y).step(time, y.applyAsDouble(reached));
                lineEnds.computeIfPresent(process, (same, end) -> Math.max(end, time));
              } else if (event instanceof Position && event.offset() >= 0) {
                line(fetched, event, y).step(time, y.applyAsDouble(event.offset()));
              } else if (event instanceof Commit && event.offset() >= 0) {
                committed.get(0).step(time, y.applyAsDouble(event.offset()));
              } else if (event instanceof Commit) {
                // A deleted commit is no commit of 0, so the line ends.
                committed.get(0).until(time);
                committed.add(0, new StepLine(left, right));
              } else if (event instanceof Revoke) {
                lineEnds.merge(process, time, Math::min);
              } else if (event instanceof Assign) {
                lineEnds.put(process, ends.getOrDefault(process, right));
              }
            });
    double stop = judgement == null ? right : clock.applyAsDouble(history.stop().time());
    lineEnds.values().removeIf(end -> end >= stop);
    fetched.forEach((process, line) -> line.until(lineEnds.getOrDefault(process, right)));
    processed.forEach((process, line) -> line.until(lineEnds.getOrDefault(process, right)));
    committed.get(0).until(right);
    if (history.ledger().shares().has(partition.group())) {
      fetched.clear();
    }
    Charts.addLines(chart, "fetched", fetched.values(), Charts.GREY, Charts.solid(5));
    Charts.addLines(chart, "processed", processed.values(), Charts.BLUE, Charts.solid(2.2f));
    Charts.addLines(
        chart, "committed", committed, Charts.ORANGE.darker(), Charts.dashed(2.6f, 8, 4));
  }

  /** The lab learns of a checkpoint when it is restored, so it is drawn from the death before. */
  private void drawCheckpoints(
      XYChart chart, Overlay overlay, GroupPartition partition, LongToDoubleFunction y) {
    for (StartingSeek each : startingSeeks(partition).filter(StartingSeek::isCheckpoint).toList()) {
      double restored = clock.applyAsDouble(each.seek().time());
      double since = ends.values().stream().filter(end -> end < restored).reduce(left, Math::max);
      double value = y.applyAsDouble(each.seek().offset());
      StepLine line = new StepLine(left, right);
      line.step(since, value);
      Charts.addLines(
          chart, "checkpoint", List.of(line.until(restored)), Charts.GREEN, Charts.solid(6));
      overlay.remark((since + restored) / 2, value, "checkpoint at " + each.seek().offset());
    }
  }

  private void drawJumps(
      XYChart chart, Overlay overlay, GroupPartition partition, LongToDoubleFunction y) {
    for (StartingSeek each : startingSeeks(partition).toList()) {
      long from = each.processed();
      long to = each.seek().offset();
      if (from >= 0 && from != to) {
        double time = clock.applyAsDouble(each.seek().time());
        StepLine line = new StepLine(left, right);
        line.step(time, y.applyAsDouble(from));
        line.step(time, y.applyAsDouble(to));
        Charts.addLines(chart, "jump at the restart", List.of(line), Charts.INK, Charts.solid(2));
        String label = (to > from ? "jumps" : "goes back") + " from " + from + " to " + to;
        overlay.jump(time, y.applyAsDouble(from), y.applyAsDouble(to), label);
      }
    }
  }

  /** A process's line, which begins at the first offset that it was given. */
  private StepLine line(
      Map<Integer, StepLine> byProcess, InPartition event, LongToDoubleFunction y) {
    return byProcess.computeIfAbsent(
        event.process(),
        process -> {
          StepLine line = new StepLine(left, right);
          line.step(clock.applyAsDouble(event.time()), y.applyAsDouble(event.offset()));
          return line;
        });
  }

  private void shade(Overlay overlay, GroupPartition partition, LongToDoubleFunction y) {
    if (judgement == null) {
      return;
    }
    for (Fate fate : SHADED) {
      List<RecordSet.Range> ranges =
          judgement.records(fate).where(partition::equals).withoutEpochs().ranges();
      long count = ranges.stream().mapToLong(RecordSet.Range::count).sum();
      for (int i = 0; i < Math.min(ranges.size(), MOST_SPANS); i++) {
        RecordSet.Range range = ranges.get(i);
        String offsets =
            (count == 1 ? ": offset " : ": offsets ") + Words.range(range.first(), range.end());
        String where = ranges.size() > 1 ? " in " + ranges.size() + " ranges" : offsets;
        String label = i == 0 ? Words.number(count) + " " + Phrases.of(fate) + where : "";
        double since =
            losses.stream()
                .filter(
                    loss ->
                        fate == Fate.LOST
                            && !loss.records()
                                .between(partition, range.first(), range.end())
                                .isEmpty())
                .mapToDouble(loss -> Math.min(last, clock.applyAsDouble(loss.time())))
                .min()
                .orElse(left);
        overlay.span(
            since, y.applyAsDouble(range.first()), y.applyAsDouble(range.end()), fate, label);
      }
    }
  }

  private void mark(Overlay overlay) {
    List<Firing> firings =
        history.firings().stream().filter(firing -> !firing.offsets().isEmpty()).limit(6).toList();
    List<RecordCounts> counts = history.countsAt(firings.stream().map(Firing::time).toList());
    for (int i = 0; i < firings.size(); i++) {
      String standing =
          firings.size() == 1 ? ", " + Words.number(counts.get(i).processed()) + " processed" : "";
      Firing firing = firings.get(i);
      overlay.mark(clock.applyAsDouble(firing.time()), firing.fault().label() + standing, true);
    }
    losses.stream()
        .flatMap(loss -> Stream.ofNullable(loss.commit()))
        .limit(1)
        .forEach(commit -> overlay.mark(clock.applyAsDouble(commit.time()), commit.what(), true));
    for (Event event : history.events()) {
      double time = clock.applyAsDouble(event.time());
      if (event instanceof Start start && start.role() == Role.REPLACEMENT) {
        overlay.mark(time, "restart", false);
      } else if (event instanceof Change change) {
        overlay.mark(time, Phrases.of(change), false);
      } else if (event instanceof Delete deletion) {
        overlay.mark(time, "deleted before " + deletion.offset(), false);
      }
    }
  }
}
