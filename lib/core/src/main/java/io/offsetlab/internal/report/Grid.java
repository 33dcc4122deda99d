package io.offsetlab.internal.report;

import static java.util.stream.Collectors.joining;

import io.offsetlab.Fate;
import io.offsetlab.Verdict;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Phrases;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Lays out runs named "row / column" as a table of outcomes. */
public final class Grid {
  private Grid() {}

  public static Table of(List<Result> results) {
    Map<String, List<Result>> cells = results.stream().collect(Collectors.groupingBy(Result::name));
    List<String> rows = parts(results, 0);
    Table table = Table.create("grid", StringColumn.create(" ", rows));
    for (String column : parts(results, 1)) {
      table.addColumns(
          StringColumn.create(
              column,
              rows.stream().map(row -> cell(cells.getOrDefault(row + " / " + column, List.of())))));
    }
    return table;
  }

  private static List<String> parts(List<Result> results, int which) {
    return results.stream()
        .map(
            result -> {
              String[] parts = result.name().split(" / ", 2);
              if (parts.length < 2) {
                throw new IllegalArgumentException(
                    "A grid needs names of the form \"row / column\", not \""
                        + result.name()
                        + "\". Use .named(...).");
              }
              return parts[which];
            })
        .distinct()
        .toList();
  }

  private static String cell(List<Result> results) {
    if (results.size() != 1) {
      long losing = results.stream().filter(result -> result.count(Fate.LOST) > 0).count();
      long unproved =
          results.stream()
              .filter(result -> result.count(Fate.LOST) == 0 && !result.judgement().provesNoLoss())
              .count();
      return results.isEmpty()
          ? ""
          : losing
              + " of "
              + results.size()
              + " runs lost records"
              + (unproved > 0 ? ", " + unproved + " proved nothing" : "");
    }
    Result result = results.get(0);
    Verdict verdict = result.judgement().verdict();
    Stream<String> word =
        Set.of(Verdict.CLEAN, Verdict.UNAVAILABLE, Verdict.INCONCLUSIVE).contains(verdict)
            ? Stream.of(verdict.name().toLowerCase(Locale.ROOT))
            : Stream.empty();
    Stream<String> counts =
        Arrays.stream(Fate.values())
            .filter(
                fate ->
                    result.count(fate) > 0
                        && (fate != Fate.DUPLICATED || result.history().setup().hasConsumer()))
            .map(fate -> Words.number(result.count(fate)) + " " + Phrases.of(fate));
    return Stream.concat(word, counts).collect(joining(", "));
  }
}
