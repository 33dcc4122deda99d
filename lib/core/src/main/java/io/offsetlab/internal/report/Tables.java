package io.offsetlab.internal.report;

import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Commits;
import io.offsetlab.internal.verdict.Commits.Commit;
import io.offsetlab.internal.verdict.Fate;
import io.offsetlab.internal.verdict.Standing;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.LongToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.numbers.LongColumnType;

/** A history as Tablesaw tables. Times are seconds since the first batch. */
public final class Tables {
  private static final int STEPS_REPLAYED = 2000;

  private Tables() {}

  public static Table events(History history, Stream<Event> events) {
    LongToDoubleFunction clock = history.clock();
    DoubleColumn seconds = seconds();
    IntColumn process = IntColumn.create("process");
    StringColumn kind = StringColumn.create("event");
    IntColumn partition = IntColumn.create("partition");
    LongColumn offset = LongColumn.create("offset");
    StringColumn detail = StringColumn.create("detail");
    Stream<Event> faults =
        history.firings().stream()
            .map(firing -> Event.of(Kind.FAULT, firing.time(), firing.process(), firing.fault()));
    History.merge(events, faults)
        .forEach(
            event -> {
              seconds.append(clock.applyAsDouble(event.time()));
              process.append(event.process() > 0 ? Integer.valueOf(event.process()) : null);
              kind.append(
                  event.is(Kind.DONE)
                      ? "processed"
                      : event.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '));
              partition.append(event.partition() >= 0 ? Integer.valueOf(event.partition()) : null);
              offset.append(
                  event.partition() >= 0 && event.offset() >= 0
                      ? Long.valueOf(event.offset())
                      : null);
              detail.append(detail(event));
            });
    return Table.create("events", seconds, process, kind, partition, offset, detail);
  }

  private static String detail(Event event) {
    return switch (event.kind()) {
      case FETCH -> "offsets " + Words.range(event.offset(), event.end());
      case LOG_END, LEADER -> event.client() < 0 ? "none" : "broker " + event.client();
      case CLIENT -> "";
      default -> event.text().isEmpty() ? "" : event.text().lines().findFirst().orElse("");
    };
  }

  public static Table commits(History history) {
    LongToDoubleFunction clock = history.clock();
    DoubleColumn seconds = seconds();
    IntColumn partition = IntColumn.create("partition");
    LongColumn committed = LongColumn.create("committed");
    IntColumn process = IntColumn.create("process");
    StringColumn how = StringColumn.create("by");
    LongColumn sincePoll = LongColumn.create("ms after poll()");
    for (Commit commit : new Commits(history).all()) {
      seconds.append(clock.applyAsDouble(commit.time()));
      partition.append(commit.partition());
      committed.append(commit.offset() < 0 ? null : Long.valueOf(commit.offset()));
      process.append(commit.process() == 0 ? null : Integer.valueOf(commit.process()));
      how.append(commit.how());
      sincePoll.append(
          commit.lastPoll() == 0
              ? null
              : Long.valueOf((commit.time() - commit.lastPoll()) / 1_000_000));
    }
    return Table.create("commits", seconds, partition, committed, process, how, sincePoll);
  }

  /**
   * The standing at each poll, commit, fault and restart. Polls in quick succession make one row.
   */
  public static Table replay(History history) {
    List<Replay.Moment> moments = Replay.moments(history).stream().limit(STEPS_REPLAYED).toList();
    List<Standing> standings =
        Standing.at(history, moments.stream().map(Replay.Moment::time).toList());
    LongToDoubleFunction clock = history.clock();
    return Table.create(
        "replay",
        seconds(moments.stream().mapToDouble(moment -> clock.applyAsDouble(moment.time()))),
        IntColumn.create("process", moments.stream().mapToInt(Replay.Moment::process)),
        StringColumn.create("step", moments.stream().map(Replay.Moment::step)),
        LongColumn.create("fetched", standings.stream().mapToLong(Standing::fetched)),
        LongColumn.create("processed", standings.stream().mapToLong(Standing::processed)),
        LongColumn.create("queued", standings.stream().mapToLong(Standing::queued)),
        LongColumn.create("in progress", standings.stream().mapToLong(Standing::inProgress)),
        LongColumn.create(
            "committed",
            moments.stream()
                .mapToLong(
                    moment ->
                        moment.committed() < 0
                            ? LongColumnType.missingValueIndicator()
                            : moment.committed())));
  }

  /** One row a run, with a column for each fate that any of them met. */
  public static Table sideBySide(Column<?> names, List<Result> results) {
    Table table =
        Table.create(
            "runs",
            names,
            StringColumn.create(
                "verdict", results.stream().map(result -> result.judgement().verdict().name())));
    if (results.stream().anyMatch(result -> result.history().stored().isPresent())) {
      table.addColumns(
          LongColumn.create(
              "acknowledged",
              results.stream()
                  .mapToLong(
                      result -> result.history().recordEvents().records(Kind.ACKED).count())));
    }
    boolean consumers = results.stream().anyMatch(result -> result.history().setup().hasConsumer());
    if (consumers
        && results.stream()
            .allMatch(
                result ->
                    result.history().firings().stream()
                        .anyMatch(firing -> !firing.offsets().isEmpty()))) {
      List<Firing> firsts =
          results.stream()
              .map(
                  result ->
                      result.history().firings().stream()
                          .filter(firing -> !firing.offsets().isEmpty())
                          .findFirst()
                          .orElseThrow())
              .toList();
      table.addColumns(
          LongColumn.create(
              "processed at fault",
              IntStream.range(0, results.size())
                  .mapToLong(
                      i ->
                          Standing.at(results.get(i).history(), List.of(firsts.get(i).time()))
                              .get(0)
                              .processed())),
          StringColumn.create(
              "committed at fault",
              firsts.stream().map(firing -> Summary.committed(firing.offsets()))));
    }
    for (Fate fate : Fate.values()) {
      boolean always =
          fate == Fate.LOST || fate == (consumers ? Fate.DUPLICATED : Fate.STORED_TWICE);
      if (always
          || ((consumers || fate != Fate.DUPLICATED)
              && results.stream().anyMatch(result -> result.count(fate) > 0))) {
        table.addColumns(
            LongColumn.create(
                fate.words(), results.stream().mapToLong(result -> result.count(fate))));
      }
    }
    return table;
  }

  /** A column of the user's own, shown to three figures or so. */
  public static DoubleColumn measure(String name, List<Double> values) {
    return formatted(
        DoubleColumn.create(name, values), Collections.max(values) < 1000 ? "0.##" : "#,##0");
  }

  private static DoubleColumn seconds() {
    return seconds(DoubleStream.empty());
  }

  private static DoubleColumn seconds(DoubleStream values) {
    return formatted(DoubleColumn.create("seconds", values), "0.00");
  }

  private static DoubleColumn formatted(DoubleColumn column, String pattern) {
    column.setPrintFormatter(
        new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)), "");
    return column;
  }
}
