package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import io.offsetlab.internal.journal.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives every fate in a consumer run its cause. */
final class ConsumerFindings {
  /** Ranges beyond these are counted, but not traced one by one. */
  private static final int RANGES_EXPLAINED = 200;

  private static final int REASONS_SHOWN = 5;

  private final History history;
  private final Commits commits;
  private final ConsumerFates fates;
  private final List<Finding> findings = new ArrayList<>();

  ConsumerFindings(History history, Commits commits, ConsumerFates fates) {
    this.history = history;
    this.commits = commits;
    this.fates = fates;
  }

  List<Finding> all() {
    explainLost();
    explainStuck();
    explainUncertain();
    explainDuplicated();
    explainSkipped();
    return findings;
  }

  /** Records with the same fate and the same sentence make one finding. */
  private void add(Fate fate, RecordSet records, String cause) {
    for (int i = 0; i < findings.size(); i++) {
      if (findings.get(i).fate() == fate && findings.get(i).cause().equals(cause)) {
        findings.set(i, new Finding(fate, findings.get(i).records().plus(records), cause));
        return;
      }
    }
    if (!records.isEmpty()) {
      findings.add(new Finding(fate, records, cause));
    }
  }

  private void addRest(Fate fate, String cause) {
    RecordSet explained =
        findings.stream()
            .filter(finding -> finding.fate() == fate)
            .map(Finding::records)
            .reduce(RecordSet.EMPTY, RecordSet::plus);
    add(fate, fates.records(fate).minus(explained), cause);
  }

  private void explainLost() {
    Map<Integer, LossCauses> causes = new HashMap<>();
    fates.records(Fate.LOST).ranges().stream()
        .limit(RANGES_EXPLAINED)
        .flatMap(
            range ->
                causes
                    .computeIfAbsent(
                        range.partition(), partition -> new LossCauses(history, commits, partition))
                    .explain(range)
                    .stream())
        .forEach(finding -> add(Fate.LOST, finding.records(), finding.cause()));
    addRest(
        Fate.LOST, "These lie in too many separate ranges to trace one by one; see run.events().");
  }

  private void explainStuck() {
    RecordSet stuck = fates.records(Fate.STUCK);
    history
        .of(Kind.WAITING)
        .forEach(
            event ->
                add(
                    Fate.STUCK,
                    stuck.intersect(
                        RecordSet.of(
                            new Range(event.partition(), event.offset(), event.offset() + 1))),
                    "They are still waiting in the retry topic "
                        + event.text()
                        + "; if its delay is long, raise .quietTime(...)."));
    String why =
        switch (history.ending()) {
          case RESTARTS -> "three restarts in a row made no progress";
          case BUSY -> "the consumer was occupied for a long time without any progress";
          default -> "the consumer polls on without any progress";
        };
    addRest(Fate.STUCK, "They are still due to the group, but " + why + ".");
  }

  private void explainUncertain() {
    add(
        Fate.UNCERTAIN,
        fates.records(Fate.UNCERTAIN).intersect(fates.cutOffRecords()),
        "Their processing began, its end was never seen, and it never ran again.");
    addRest(
        Fate.UNCERTAIN,
        history.of(Kind.UNTRACED).findAny().isPresent()
            ? "No effect was seen for them, but some effects could not be traced to a record."
            : "The consumer was still at work when the lab ended the run; raise .quietTime(...) or"
                + " .timeLimit(...).");
  }

  private void explainDuplicated() {
    RecordSet duplicated = fates.records(Fate.DUPLICATED);
    if (duplicated.isEmpty()) {
      return;
    }
    Counts effects = new Counts();
    Map<Integer, RecordSet.Builder> bySecondProcess = new TreeMap<>();
    history
        .of(Kind.DONE)
        .filter(
            done ->
                effects.increment(done.partition(), done.offset()) == 2
                    && duplicated.contains(done.partition(), done.offset()))
        .forEach(
            done ->
                bySecondProcess
                    .computeIfAbsent(done.process(), process -> new RecordSet.Builder())
                    .add(done.partition(), done.offset()));
    RepeatCauses causes = new RepeatCauses(history, commits);
    bySecondProcess.forEach(
        (process, records) ->
            records.build().ranges().stream()
                .limit(RANGES_EXPLAINED)
                .forEach(
                    range ->
                        add(Fate.DUPLICATED, RecordSet.of(range), causes.explain(range, process))));
    addRest(
        Fate.DUPLICATED,
        history.sink().isPresent()
            ? "The sink holds them more than once."
            : "These lie in too many separate ranges to trace one by one; see run.events().");
  }

  private void explainSkipped() {
    Map<String, RecordSet.Builder> byReason = new LinkedHashMap<>();
    history
        .of(Kind.SKIP)
        .filter(skip -> byReason.size() < REASONS_SHOWN || byReason.containsKey(skip.text()))
        .forEach(
            skip ->
                byReason
                    .computeIfAbsent(skip.text(), reason -> new RecordSet.Builder())
                    .add(skip.partition(), skip.offset()));
    byReason.forEach(
        (reason, records) ->
            add(
                Fate.SKIPPED,
                records.build().intersect(fates.records(Fate.SKIPPED)),
                "Set aside on purpose: " + reason + "."));
    addRest(Fate.SKIPPED, "Set aside on purpose, for other reasons.");
  }
}
