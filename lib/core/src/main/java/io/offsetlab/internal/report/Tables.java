package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordCounts;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.verdict.Commits;
import io.offsetlab.internal.verdict.Phrases;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToLongFunction;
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
      long millis = (commit.time() - commit.lastPoll()) / 1_000_000;
      sincePoll.append(commit.lastPoll() == 0 ? null : Long.valueOf(millis));
    }
    Table table =
        Table.create(
            "commits",
            seconds(all.stream().mapToDouble(commit -> clock.applyAsDouble(commit.time()))),
            IntColumn.create("partition", all.stream().mapToInt(each -> each.partition().number())),
            committed,
            process,
            strings(
                "by",
                all,
                commit -> commit.how() + (commit.acknowledges() ? ", " + commit.what() : "")),
            sincePoll);
    if (history.setup().hasSeveralReadings()) {
      table.addColumns(strings("topic", all, commit -> commit.partition().topic()));
      table.addColumns(strings("group", all, commit -> commit.partition().group()));
    }
    return table;
  }

  /** The counts at each poll, commit, fault and restart. Polls in quick succession make one row. */
  public static Table replay(History history) {
    List<Replay.Moment> moments = Replay.moments(history).stream().limit(STEPS_REPLAYED).toList();
    List<RecordCounts> counts =
        history.countsAt(moments.stream().map(Replay.Moment::time).toList());
    LongToDoubleFunction clock = history.clock();
    long missing = LongColumnType.missingValueIndicator();
    return Table.create(
        "replay",
        seconds(moments.stream().mapToDouble(moment -> clock.applyAsDouble(moment.time()))),
        IntColumn.create("process", moments.stream().mapToInt(Replay.Moment::process)),
        strings("step", moments, Replay.Moment::step),
        longs("fetched", counts, RecordCounts::fetched),
        longs("processed", counts, RecordCounts::processed),
        longs("queued", counts, RecordCounts::queued),
        longs("in progress", counts, RecordCounts::inProgress),
        longs("committed", moments, each -> each.committed() < 0 ? missing : each.committed()));
  }

  /** One row a run, with a column for each fate that any of them met. */
  public static Table sideBySide(Column<?> names, List<Result> results) {
    Table table = Table.create("runs", names);
    table.addColumns(strings("verdict", results, result -> result.judgement().verdict()));
    List<History> histories = results.stream().map(Result::history).toList();
    if (histories.stream().anyMatch(history -> history.stored().isPresent())) {
      table.addColumns(longs("acknowledged", histories, each -> each.records(Phase.ACKED).count()));
    }
    boolean consumers = histories.stream().anyMatch(history -> history.setup().hasConsumer());
    List<Firing> faults = histories.stream().flatMap(each -> mainFault(each).stream()).toList();
    if (faults.size() == results.size()) {
      IntToLongFunction processed =
          i -> histories.get(i).countsAt(List.of(faults.get(i).time())).get(0).processed();
      table.addColumns(
          LongColumn.create(
              "processed at fault", IntStream.range(0, results.size()).mapToLong(processed)),
          strings("committed at fault", faults, firing -> Summary.committed(firing.offsets())));
    }
    Fate repeated = consumers ? Fate.DUPLICATED : Fate.STORED_TWICE;
    for (Fate fate : Fate.values()) {
      boolean met = results.stream().anyMatch(result -> result.count(fate) > 0);
      if (fate == Fate.LOST || fate == repeated || (met && fate != Fate.DUPLICATED)) {
        table.addColumns(longs(Phrases.of(fate), results, result -> result.count(fate)));
      }
    }
    return table;
  }

  /**
   * The first crash, signal or exception, as a stall or a step before it only prepares for it. With
   * none of those, the first fault.
   */
  private static Optional<Firing> mainFault(History history) {
    List<Firing> firings =
        history.firings().stream().filter(firing -> !firing.offsets().isEmpty()).toList();
    return firings.stream()
        .filter(
            firing -> {
              Action action = firing.fault().spec().action();
              return action.isCrash() || action.isSignal() || action == Action.EXCEPTION;
            })
        .findFirst()
        .or(() -> firings.stream().findFirst());
  }

  public static <T> StringColumn strings(String name, List<T> rows, Function<T, ?> value) {
    return StringColumn.create(name, rows.stream().map(value).map(Object::toString));
  }

  private static <T> LongColumn longs(String name, List<T> rows, ToLongFunction<T> value) {
    return LongColumn.create(name, rows.stream().mapToLong(value));
  }

  /** A column of the user's own, shown to three figures or so. */
  public static DoubleColumn measure(String name, List<Double> values) {
    return formatted(
        DoubleColumn.create(name, values), Collections.max(values) < 1000 ? "0.##" : "#,##0");
  }

  static DoubleColumn seconds(DoubleStream values) {
    // A moment before the first batch would be printed as -0.00.
    DoubleStream shown = values.map(time -> time < 0 && time > -0.005 ? 0 : time);
    return formatted(DoubleColumn.create("seconds", shown), "0.00");
  }

  private static DoubleColumn formatted(DoubleColumn column, String pattern) {
    column.setPrintFormatter(
        new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)), "");
    return column;
  }
}
