package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Change;
import io.offsetlab.internal.history.Event.InPartition;
import io.offsetlab.internal.history.Event.Isr;
import io.offsetlab.internal.history.Event.Leader;
import io.offsetlab.internal.history.Event.LogEnd;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Phrases;
import java.awt.BasicStroke;
import java.awt.Color;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    Stream<Event> placed = history.allEvents().filter(InPartition.class::isInstance);
    long last = judgement == null ? Event.now() : placed.mapToLong(Event::time).max().orElse(0);
    double length = Math.max(0.05, clock.applyAsDouble(last));
    double left = -0.02 * length;
    double right = length * 1.08;
    long[] ackTimes =
        history
            .of(Phase.ACKED)
            .filter(ack -> ack.partition().number() == 0)
            .mapToLong(Event::time)
            .toArray();
    long highest = Math.max(1, ackTimes.length);
    String title = Charts.title(history, judgement);
    String yTitle = history.finalOffsets().size() > 1 ? "records in partition 0" : "records";
    XYChart chart =
        Charts.timeChart(title, "seconds since the first send", yTitle, Charts.HEIGHT + 40);
    StepLine acks = new StepLine(left, right);
    acks.step(left, 0);
    for (int i = 0; i < ackTimes.length; i++) {
      acks.step(clock.applyAsDouble(ackTimes[i]), i + 1);
    }
    Charts.addLines(
        chart, "acknowledged", List.of(acks.until(right)), Charts.GREY, Charts.solid(7));
    Map<Integer, StepLine> logs = new TreeMap<>();
    for (LogEnd end : history.of(LogEnd.class).toList()) {
      highest = Math.max(highest, end.offset());
      logs.computeIfAbsent(end.broker(), broker -> new StepLine(left, right))
          .step(clock.applyAsDouble(end.time()), (double) end.offset());
    }
    int style = 0;
    for (Map.Entry<Integer, StepLine> log : logs.entrySet()) {
      String name = "log end, broker " + log.getKey();
      List<StepLine> line = List.of(log.getValue().until(right));
      Charts.addLines(chart, name, line, COLOURS.get(style % 3), STROKES.get(style++ % 3));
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
      for (Firing firing : history.firings().stream().limit(4).toList()) {
        overlay.mark(clock.applyAsDouble(firing.time()), firing.fault().label(), true);
      }
    }
    for (Event event : history.events()) {
      double time = clock.applyAsDouble(event.time());
      boolean initial = event.time() < history.origin();
      if (event instanceof Leader elected) {
        int leader = elected.broker();
        String label = leader < 0 ? "no leader" : leader + (initial ? " leads" : " elected");
        overlay.mark(Math.max(0, time), label, !initial);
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
      Stream<Range> ranges = judgement.records(fate).ranges().stream();
      for (Range range : ranges.filter(each -> each.partition().number() == 0).limit(3).toList()) {
        String which =
            (range.count() == 1 ? ": record " : ": records ")
                + Words.range(range.first(), range.end());
        String label = Words.number(range.count()) + " " + Phrases.of(fate) + which;
        overlay.span((double) range.first(), (double) range.end(), fate, label);
      }
    }
  }
}
