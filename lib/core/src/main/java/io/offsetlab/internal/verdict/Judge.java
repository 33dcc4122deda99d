package io.offsetlab.internal.verdict;

import io.offsetlab.Verdict;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Turns a history into a verdict. */
public final class Judge {
  private static final int NOTES_SHOWN = 8;

  private Judge() {}

  public static Judgement judge(History history) {
    Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);
    List<Finding> findings = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    RecordSet processed = RecordSet.EMPTY;
    if (history.stored().isPresent()) {
      ProducerFates sent = new ProducerFates(history, history.stored().get());
      fates.putAll(sent.fates());
      findings.addAll(sent.findings());
    }
    if (history.setup().hasConsumer()) {
      ConsumerFates consumed = new ConsumerFates(history);
      Commits commits = new Commits(history);
      processed = consumed.processed();
      findings.addAll(new ConsumerFindings(history, commits, consumed).all());
      commits
          .backwards()
          .limit(NOTES_SHOWN)
          .map(commits::describeBackwards)
          .filter(move -> findings.stream().noneMatch(finding -> finding.cause().startsWith(move)))
          .forEach(move -> notes.add(move + "."));
      if (!consumed.rerunAfterCut().isEmpty()) {
        notes.add(
            "The effect for "
                + consumed.rerunAfterCut()
                + " was cut off once and then ran again; whether the first one took hold, only the"
                + " sink can tell.");
      }
      if (history.stored().isPresent()) {
        processed = joinPipeline(history, history.stored().get(), consumed, fates);
      } else {
        fates.putAll(consumed.fates());
      }
    }
    notes.addAll(remarks(history));
    List<String> doubts = doubts(history, processed, fates);
    findings.sort(Comparator.comparing(Finding::fate));
    return new Judgement(
        verdict(history, fates, doubts), processed, fates, findings, doubts, notes);
  }

  /**
   * Restates the consumer's offsets as the producer's records, of which the log may hold two
   * copies.
   */
  private static RecordSet joinPipeline(
      History history, StoredLog log, ConsumerFates consumed, Map<Fate, RecordSet> fates) {
    Counts copiesProcessed = log.copies(consumed.processed());
    RecordSet processed = copiesProcessed.atLeast(1);
    fates.put(
        Fate.DUPLICATED, history.sink().isPresent() ? RecordSet.EMPTY : copiesProcessed.atLeast(2));
    consumed
        .fates()
        .forEach(
            (fate, offsets) -> {
              RecordSet records = log.copies(offsets).atLeast(1);
              fates.merge(
                  fate,
                  fate == Fate.DUPLICATED ? records : records.minus(processed),
                  RecordSet::plus);
            });
    return processed;
  }

  private static Verdict verdict(History history, Map<Fate, RecordSet> fates, List<String> doubts) {
    Predicate<Fate> any = fate -> !fates.getOrDefault(fate, RecordSet.EMPTY).isEmpty();
    if (any.test(Fate.LOST)) {
      return Verdict.LOST;
    } else if (any.test(Fate.STUCK)) {
      return Verdict.STUCK;
    } else if (history.ending() == Ending.UNAVAILABLE) {
      return Verdict.UNAVAILABLE;
    } else if (!doubts.isEmpty()) {
      return Verdict.INCONCLUSIVE;
    } else if (any.test(Fate.DUPLICATED)) {
      return Verdict.DUPLICATED;
    }
    return any.test(Fate.REORDERED) ? Verdict.REORDERED : Verdict.CLEAN;
  }

  private static List<String> doubts(
      History history, RecordSet processed, Map<Fate, RecordSet> fates) {
    List<String> doubts = new ArrayList<>();
    history.unfired().forEach(fault -> doubts.add("The fault \"" + fault + "\" never fired."));
    history.of(Kind.UNTRACED).map(Event::text).distinct().limit(3).forEach(doubts::add);
    long uncertain = fates.getOrDefault(Fate.UNCERTAIN, RecordSet.EMPTY).count();
    if (uncertain > 0) {
      doubts.add("The fate of " + Words.count(uncertain, "record") + " is uncertain.");
    }
    if (history.ending() == Ending.TIME_LIMIT) {
      doubts.add(
          "Time ran out while the run was still going. Raise .timeLimit(...), or lower the work.");
    }
    if (!history.setup().hasConsumer()) {
      if (history.of(Kind.ACKED).findAny().isEmpty()) {
        doubts.add("No record at all was acknowledged.");
      }
      return doubts;
    }
    if (processed.isEmpty()) {
      doubts.add(
          "No record at all was processed. One counts as processed when "
              + history.setup().countedAsProcessed()
              + ".");
    }
    int last = history.of(Kind.START).mapToInt(Event::process).max().orElse(0);
    if (history.ending() != Ending.DRAINED
        && last > 0
        && history.of(Kind.POLL).noneMatch(poll -> poll.process() == last)) {
      doubts.add(
          "Process "
              + last
              + ", the last, never polled, so what a restart would deliver was not seen.");
    }
    return doubts;
  }

  /** What the processes and the lab had to say, with repeats folded. */
  private static List<String> remarks(History history) {
    Map<String, String> remarks = new LinkedHashMap<>();
    for (Event event : history.events()) {
      String process = "Process " + event.process();
      String remark =
          switch (event.kind()) {
            case NOTE -> event.text();
            case THREW -> event.text().isEmpty() ? "" : process + " threw " + event.text();
            case HUNG ->
                process
                    + " did not return when the run ended; a loop should go on only while"
                    + " work.running(). It was at:\n"
                    + event.text();
            case COMMIT_FAILED ->
                event.time() > history.stopTime()
                    ? ""
                    : process + " had a commit fail with " + event.text() + ".";
            default -> "";
          };
      if (!remark.isEmpty()) {
        remarks.putIfAbsent(
            remark.lines().findFirst().orElse("").replaceFirst("^Process \\d+", ""), remark);
      }
    }
    return remarks.values().stream().limit(NOTES_SHOWN).toList();
  }
}
