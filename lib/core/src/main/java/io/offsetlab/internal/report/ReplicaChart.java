package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.Isr;
import io.offsetlab.internal.history.Event.Leader;
import io.offsetlab.internal.history.Event.LogEnd;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Phrases;
import java.awt.BasicStroke;
import java.awt.Color;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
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
            : history
                .allEvents()
                .filter(event -> event instanceof InPartition)
                .mapToLong(Event::time)
                .max()
                .orElse(0);
    double length = Math.max(0.05, clock.applyAsDouble(last));
    double left = -0.02 * length;
    double right = length * 1.08;
    Supplier<Stream<Handling>> acknowledgements =
        () -> history.of(Phase.ACKED).filter(ack -> ack.partition().number() == 0);
    long acknowledged = acknowledgements.get().count();
    long highest =
        Math.max(
            1,
            Math.max(
                acknowledged, history.of(LogEnd.class).mapToLong(LogEnd::offset).max().orElse(0)));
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
    acknowledgements
        .get()
        .forEach(
            ack -> acks.step(clock.applyAsDouble(ack.time()), (double) count.incrementAndGet()));
    Charts.addLine(chart, "acknowledged", acks.until(right), Charts.GREY, Charts.solid(7));
    Map<Integer, StepLine> logs = new TreeMap<>();
    history
        .of(LogEnd.class)
        .forEach(
            end ->
                logs.computeIfAbsent(end.broker(), broker -> new StepLine(left, right))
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
    boolean eventful = history.of(Change.class).findAny().isPresent();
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
              firing ->
                  overlay.mark(clock.applyAsDouble(firing.time()), firing.fault().label(), true));
    }
    for (Event event : history.events()) {
      double time = clock.applyAsDouble(event.time());
      boolean initial = event.time() < history.origin();
      if (event instanceof Leader elected) {
        int leader = elected.broker();
        overlay.mark(
            Math.max(0, time),
            leader < 0 ? "no leader" : initial ? leader + " leads" : leader + " elected",
            !initial);
      } else if (event instanceof Isr isr && !initial) {
        overlay.mark(time, "ISR " + isr.brokers().toString().replace(" ", ""), false);
      } else if (event instanceof Change change) {
        overlay.mark(time, Phrases.of(change).replaceFirst("^broker ", ""), false);
      }
    }
  }

  private static void shade(Judgement judgement, Overlay overlay) {
    for (Fate fate :
        List.of(Fate.LOST, Fate.STORED_TWICE, Fate.REORDERED, Fate.FAILED_YET_STORED)) {
      judgement.records(fate).ranges().stream()
          .filter(range -> range.partition().number() == 0)
          .limit(3)
          .forEach(
              range ->
                  overlay.span(
                      (double) range.first(),
                      (double) range.end(),
                      Charts.colour(fate),
                      Words.number(range.count())
                          + " "
                          + Phrases.of(fate)
                          + (range.count() == 1 ? ": record " : ": records ")
                          + Words.range(range.first(), range.end())));
    }
  }
}
