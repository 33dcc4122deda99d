package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordCounts;
import io.offsetlab.internal.verdict.Commits;
import io.offsetlab.internal.verdict.Phrases;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.LongToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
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

  public static Table commits(History history) {
    LongToDoubleFunction clock = history.clock();
    List<Commits.Traced> all = new Commits(history).all();
    LongColumn committed = LongColumn.create("committed");
    IntColumn process = IntColumn.create("process");
    LongColumn sincePoll = LongColumn.create("ms after poll()");
    for (Commits.Traced commit : all) {
      committed.append(commit.offset() < 0 ? null : Long.valueOf(commit.offset()));
      process.append(commit.process() == 0 ? null : Integer.valueOf(commit.process()));
      sincePoll.append(
          commit.lastPoll() == 0
              ? null
              : Long.valueOf((commit.time() - commit.lastPoll()) / 1_000_000));
    }
    Table table =
        Table.create(
            "commits",
            seconds(all.stream().mapToDouble(commit -> clock.applyAsDouble(commit.time()))),
            IntColumn.create(
                "partition", all.stream().mapToInt(commit -> commit.partition().number())),
            committed,
            process,
            StringColumn.create("by", all.stream().map(Commits.Traced::how)),
            sincePoll);
    return !history.setup().hasSeveralReadings()
        ? table
        : table.addColumns(
            StringColumn.create("topic", all.stream().map(commit -> commit.partition().topic())),
            StringColumn.create("group", all.stream().map(commit -> commit.partition().group())));
  }

  /** The counts at each poll, commit, fault and restart. Polls in quick succession make one row. */
  public static Table replay(History history) {
    List<Replay.Moment> moments = Replay.moments(history).stream().limit(STEPS_REPLAYED).toList();
    List<RecordCounts> counts =
        history.countsAt(moments.stream().map(Replay.Moment::time).toList());
    LongToDoubleFunction clock = history.clock();
    return Table.create(
        "replay",
        seconds(moments.stream().mapToDouble(moment -> clock.applyAsDouble(moment.time()))),
        IntColumn.create("process", moments.stream().mapToInt(Replay.Moment::process)),
        StringColumn.create("step", moments.stream().map(Replay.Moment::step)),
        LongColumn.create("fetched", counts.stream().mapToLong(RecordCounts::fetched)),
        LongColumn.create("processed", counts.stream().mapToLong(RecordCounts::processed)),
        LongColumn.create("queued", counts.stream().mapToLong(RecordCounts::queued)),
        LongColumn.create("in progress", counts.stream().mapToLong(RecordCounts::inProgress)),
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
              results.stream().mapToLong(result -> result.history().records(Phase.ACKED).count())));
    }
    boolean consumers = results.stream().anyMatch(result -> result.history().setup().hasConsumer());
    List<Firing> firsts =
        results.stream()
            .flatMap(
                result ->
                    result.history().firings().stream()
                        .filter(firing -> !firing.offsets().isEmpty())
                        .limit(1))
            .toList();
    if (firsts.size() == results.size()) {
      IntFunction<RecordCounts> atFault =
          i -> results.get(i).history().countsAt(List.of(firsts.get(i).time())).get(0);
      table.addColumns(
          LongColumn.create(
              "processed at fault",
              IntStream.range(0, results.size()).mapToLong(i -> atFault.apply(i).processed())),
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
                Phrases.of(fate), results.stream().mapToLong(result -> result.count(fate))));
      }
    }
    return table;
  }

  /** A column of the user's own, shown to three figures or so. */
  public static DoubleColumn measure(String name, List<Double> values) {
    return formatted(
        DoubleColumn.create(name, values), Collections.max(values) < 1000 ? "0.##" : "#,##0");
  }

  static DoubleColumn seconds(DoubleStream values) {
    return formatted(DoubleColumn.create("seconds", values), "0.00");
  }

  private static DoubleColumn formatted(DoubleColumn column, String pattern) {
    column.setPrintFormatter(
        new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)), "");
    return column;
  }
}
