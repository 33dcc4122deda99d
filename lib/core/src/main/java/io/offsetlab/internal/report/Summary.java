package io.offsetlab.internal.report;

import static java.util.stream.Collectors.joining;

import io.offsetlab.Verdict;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import io.offsetlab.internal.verdict.Fate;
import io.offsetlab.internal.verdict.Finding;
import io.offsetlab.internal.verdict.Judgement;
import io.offsetlab.internal.verdict.Standing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A result in words. */
public final class Summary {
  private static final int FINDINGS_SHOWN = 10;

  private Summary() {}

  /** Such as "2,966 records lost, none duplicated". */
  public static String outcome(History history, Judgement judgement) {
    List<String> parts = new ArrayList<>();
    boolean consumer = history.setup().hasConsumer();
    for (Fate fate : Fate.values()) {
      long count = judgement.records(fate).count();
      if (count > 0 && (consumer || fate != Fate.DUPLICATED)) {
        parts.add(
            (parts.isEmpty() ? Words.count(count, "record") : Words.number(count))
                + " "
                + fate.words());
      }
    }
    if (judgement.verdict() == Verdict.UNAVAILABLE) {
      parts.add(0, "no leader");
    }
    boolean sure = judgement.doubts().isEmpty();
    if (judgement.records(Fate.LOST).isEmpty() && sure) {
      parts.add(parts.isEmpty() ? "nothing lost" : "none lost");
    }
    if (judgement.records(Fate.DUPLICATED).isEmpty() && sure && parts.size() < 3) {
      parts.add(consumer ? "none duplicated" : "none stored twice");
    }
    if (parts.isEmpty()) {
      return history.unfired().isEmpty() ? "nothing proved" : "a fault never fired";
    }
    return String.join(", ", parts);
  }

  /** Such as "hand-off: LOST. 2,966 records lost, none duplicated." */
  public static String headline(Result result) {
    String outcome = outcome(result.history(), result.judgement());
    return result.name() + ": " + result.judgement().verdict() + ". " + capital(outcome) + ".";
  }

  /** The faults, the findings with their causes, and then doubts and notes. */
  public static List<String> details(Result result, int findingsShown) {
    History history = result.history();
    List<Finding> findings = result.judgement().findings();
    List<String> lines = new ArrayList<>(firings(history));
    String unit = history.setup().hasConsumer() && history.stored().isEmpty() ? "offset" : "record";
    for (Finding finding : findings.subList(0, Math.min(findingsShown, findings.size()))) {
      RecordSet records = finding.records();
      String first =
          history.finalOffsets().size() > 1
              ? "partition 0: "
              : unit + (records.count() == 1 ? " " : "s ");
      String where = records.partitions().equals(List.of(0)) ? first : "";
      lines.add(
          capital(finding.fate().words())
              + ": "
              + Words.number(records.count())
              + " ("
              + where
              + records
              + "). "
              + finding.cause());
    }
    if (findings.size() > findingsShown) {
      lines.add(
          "And "
              + Words.count(findings.size() - findingsShown, "more finding")
              + "; run.save(path) lists them all.");
    }
    if (history.ending() == Ending.UNAVAILABLE) {
      lines.add(
          "A partition had no leader when the producer had finished. The log was read after the lab"
              + " had brought every broker back.");
    }
    lines.addAll(result.judgement().doubts());
    lines.addAll(result.judgement().notes());
    return lines;
  }

  public static List<String> details(Result result) {
    return details(result, FINDINGS_SHOWN);
  }

  /** The first firing of each fault. */
  private static List<String> firings(History history) {
    Map<String, Firing> first = new LinkedHashMap<>();
    history.firings().forEach(firing -> first.putIfAbsent(firing.fault(), firing));
    List<Firing> firings = List.copyOf(first.values());
    List<Standing> standings = Standing.at(history, firings.stream().map(Firing::time).toList());
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < firings.size(); i++) {
      Firing firing = firings.get(i);
      String line =
          capital(firing.fault())
              + ", at "
              + Words.seconds(history.clock().applyAsDouble(firing.time()));
      long lag = firing.offsets().stream().mapToLong(PartitionOffsets::lag).sum();
      lines.add(
          firing.offsets().isEmpty()
              ? line + "."
              : line
                  + ": processed "
                  + Words.number(standings.get(i).processed())
                  + ", committed "
                  + committed(firing.offsets())
                  + ", lag "
                  + Words.number(lag)
                  + ".");
    }
    return lines;
  }

  /** "30", "nothing", or "[10, 10, none]" for several partitions. */
  public static String committed(List<PartitionOffsets> offsets) {
    if (offsets.stream().allMatch(partition -> partition.committed() < 0)) {
      return "nothing";
    }
    String shown =
        offsets.stream()
            .limit(8)
            .map(
                partition ->
                    partition.committed() < 0 ? "none" : Long.toString(partition.committed()))
            .collect(joining(", "));
    return offsets.size() == 1 ? shown : "[" + shown + (offsets.size() > 8 ? ", ...]" : "]");
  }

  /** What was counted, and where the lab took a shortcut. */
  public static String method(History history) {
    List<String> sentences = new ArrayList<>();
    if (history.stored().isPresent()) {
      long acknowledged = history.recordEvents().records(Kind.ACKED).count();
      sentences.add(
          "Of "
              + Words.count(history.recordEvents().records(Kind.SENT).count(), "record")
              + " sent, "
              + Words.number(acknowledged)
              + " were acknowledged; the log was then read back.");
    }
    if (history.setup().hasConsumer()) {
      sentences.add(
          "Of "
              + Words.count(history.expected().count(), "record")
              + ", each counted as processed when "
              + history.setup().countedAsProcessed()
              + ".");
    }
    sentences.addAll(history.setup().shortcuts());
    return String.join(" ", sentences);
  }

  public static String text(Result result) {
    Stream<String> lines =
        Stream.concat(details(result).stream(), Stream.of(method(result.history())));
    return headline(result)
        + lines.map(line -> "\n  " + line.replace("\n", "\n    ")).collect(joining());
  }

  /**
   * For each partition with lost records, the command that would have the group read them again.
   */
  public static List<String> rewindCommands(Result result) {
    Setup setup = result.history().setup();
    if (!setup.hasConsumer() || result.history().stored().isPresent()) {
      return List.of();
    }
    Map<Integer, Long> firstLost = new TreeMap<>();
    for (RecordSet.Range range : result.judgement().records(Fate.LOST).ranges()) {
      long logStart = result.history().finalOffsets().get(range.partition()).logStart();
      if (range.end() > logStart) {
        firstLost.putIfAbsent(range.partition(), Math.max(range.first(), logStart));
      }
    }
    return firstLost.entrySet().stream()
        .map(
            lost ->
                "kafka-consumer-groups --bootstrap-server \"$BROKERS\" --group "
                    + Words.shellWord(setup.group())
                    + " --topic "
                    + Words.shellWord(setup.topic() + ":" + lost.getKey())
                    + " --reset-offsets --to-offset "
                    + lost.getValue()
                    + " --execute")
        .toList();
  }

  private static String capital(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}
