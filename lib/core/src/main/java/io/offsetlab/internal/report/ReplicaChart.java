package io.offsetlab.internal.report;

import io.offsetlab.internal.history.History;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Fate;
import io.offsetlab.internal.verdict.Judgement;
import java.awt.BasicStroke;
import java.awt.Color;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.XYChart;

/**
 * Each replica's log end against the records acknowledged, with faults, ISR changes and elections.
 */
public final class ReplicaChart {
  private static final List<Color> COLOURS = List.of(Charts.BLUE, Charts.ORANGE, Charts.GREEN);
  private static final List<BasicStroke> STROKES =
      List.of(Charts.solid(2.2f), Charts.dashed(2.6f, 9, 5), Charts.dashed(2.6f, 2.5f, 3.5f));

  private ReplicaChart() {}

  /** Of partition 0. Without a judgement, the run so far. */
  public static XYChart of(History history, @Nullable Judgement judgement) {
    LongToDoubleFunction clock = history.clock();
    long last =
        judgement == null
            ? Event.now()
            : Stream.of(Kind.ACKED, Kind.SEND_FAILED, Kind.LOG_END, Kind.LEADER, Kind.ISR)
                .flatMap(history::of)
                .mapToLong(Event::time)
                .max()
                .orElse(0);
    double length = Math.max(0.05, clock.applyAsDouble(last));
    double left = -0.02 * length;
    double right = length * 1.08;
    long acknowledged = history.of(Kind.ACKED, 0).count();
    long highest =
        Math.max(
            1,
            Math.max(
                acknowledged, history.of(Kind.LOG_END).mapToLong(Event::offset).max().orElse(0)));
    String title =
        Charts.title(
            history.setup().name(),
            judgement == null ? "running" : Summary.outcome(history, judgement));
    XYChart chart =
        Charts.timeChart(
            title,
            "seconds since the first send",
            history.finalOffsets().size() > 1 ? "records in partition 0" : "records",
            Charts.HEIGHT + 40);
    StepLine acks = new StepLine(left, right);
    acks.step(left, 0);
    AtomicLong count = new AtomicLong();
    history
        .of(Kind.ACKED, 0)
        .forEach(
            ack -> acks.step(clock.applyAsDouble(ack.time()), (double) count.incrementAndGet()));
    Charts.addLine(chart, "acknowledged", acks.until(right), Charts.GREY, Charts.solid(7));
    Map<Integer, StepLine> logs = new TreeMap<>();
    history
        .of(Kind.LOG_END)
        .forEach(
            end ->
                logs.computeIfAbsent(end.client(), broker -> new StepLine(left, right))
                    .step(clock.applyAsDouble(end.time()), (double) end.offset()));
    int style = 0;
    for (Map.Entry<Integer, StepLine> log : logs.entrySet()) {
      Charts.addLine(
          chart,
          "log end, broker " + log.getKey(),
          log.getValue().until(right),
          COLOURS.get(style % 3),
          STROKES.get(style++ % 3));
    }
    boolean eventful = history.of(Kind.STEP).findAny().isPresent();
    double top = highest * (eventful ? 1.55 : 1.2);
    Overlay overlay = new Overlay(chart, left, right, 0, top);
    mark(history, overlay, eventful);
    if (judgement != null) {
      shade(judgement, overlay);
    }
    Charts.frame(chart, left, right, 0, top);
    chart.addAnnotation(overlay);
    return chart;
  }

  private static void mark(History history, Overlay overlay, boolean eventful) {
    LongToDoubleFunction clock = history.clock();
    if (!eventful) {
      history.firings().stream()
          .limit(4)
          .forEach(
              firing -> overlay.mark(clock.applyAsDouble(firing.time()), firing.action(), true));
    }
    for (Event event : history.events()) {
      double time = clock.applyAsDouble(event.time());
      boolean initial = event.time() < history.origin();
      if (event.is(Kind.LEADER)) {
        int leader = event.client();
        overlay.mark(
            Math.max(0, time),
            leader < 0 ? "no leader" : initial ? leader + " leads" : leader + " elected",
            !initial);
      } else if (event.is(Kind.ISR) && !initial) {
        overlay.mark(time, "ISR " + event.text().replace(" ", ""), false);
      } else if (event.is(Kind.STEP)) {
        overlay.mark(time, event.text().replaceFirst("^broker ", ""), false);
      }
    }
  }

  private static void shade(Judgement judgement, Overlay overlay) {
    for (Fate fate :
        List.of(Fate.LOST, Fate.STORED_TWICE, Fate.REORDERED, Fate.FAILED_YET_STORED)) {
      judgement.records(fate).ranges().stream()
          .filter(range -> range.partition() == 0)
          .limit(3)
          .forEach(
              range ->
                  overlay.span(
                      (double) range.first(),
                      (double) range.end(),
                      Charts.colour(fate),
                      Words.number(range.count())
                          + " "
                          + fate.words()
                          + (range.count() == 1 ? ": record " : ": records ")
                          + Words.range(range.first(), range.end())));
    }
  }
}
