package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import io.offsetlab.Verdict;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Phrases;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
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
      Stream<String> texts =
          rows.stream().map(row -> cell(cells.getOrDefault(row + " / " + column, List.of())));
      table.addColumns(StringColumn.create(column, texts));
    }
    return table;
  }

  private static List<String> parts(List<Result> results, int which) {
    return results.stream().map(result -> split(result.name())[which]).distinct().toList();
  }

  private static String[] split(String name) {
    String[] parts = name.split(" / ", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException(
          "A grid needs names of the form \"row / column\", not \""
              + name
              + "\". Use .named(...).");
    }
    return parts;
  }

  private static String cell(List<Result> results) {
    if (results.size() < 2) {
      return results.isEmpty() ? "" : outcome(results.get(0));
    }
    List<Result> rest = results.stream().filter(result -> result.count(Fate.LOST) == 0).toList();
    long unproved = rest.stream().filter(result -> !result.judgement().provesNoLoss()).count();
    return "%s of %s runs lost records".formatted(results.size() - rest.size(), results.size())
        + (unproved > 0 ? ", " + unproved + " proved nothing" : "");
  }

  private static String outcome(Result result) {
    StringJoiner parts = new StringJoiner(", ");
    Verdict verdict = result.judgement().verdict();
    if (Set.of(Verdict.CLEAN, Verdict.UNAVAILABLE, Verdict.INCONCLUSIVE).contains(verdict)) {
      parts.add(Words.of(verdict));
    }
    boolean consumer = result.history().setup().hasConsumer();
    for (Fate fate : Fate.values()) {
      if (result.count(fate) > 0 && (consumer || fate != Fate.DUPLICATED)) {
        parts.add(Words.number(result.count(fate)) + " " + Phrases.of(fate));
      }
    }
    return parts.toString();
  }
}
