package io.offsetlab;

import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordCounts;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.report.EventTable;
import io.offsetlab.internal.report.OffsetChart;
import io.offsetlab.internal.report.Pages;
import io.offsetlab.internal.report.Reports;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.report.Summary;
import io.offsetlab.internal.report.Tables;
import io.offsetlab.internal.verdict.Pace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;
import tech.tablesaw.api.Table;

/**
 * A finished experiment, with every record accounted for. In a notebook it shows its verdict and
 * chart.
 */
public final class Run {
  private final Result result;
  private final History history;

  Run(Result result) {
    this.result = result;
    this.history = result.history();
  }

  /** The experiment's name. */
  public String name() {
    return result.name();
  }

  /** The first topic. */
  public String topic() {
    return history.setup().first().topic();
  }

  /** The first group. */
  public String group() {
    return history.setup().first().group();
  }

  /** This run as far as it concerns one topic and one group. */
  public Run of(String topic, String group) {
    Setup setup = history.setup();
    if (!setup.judges(new Reading(topic, group))) {
      throw new IllegalArgumentException(
          "This run judged the topics %s in the groups %s, not %s."
              .formatted(setup.topics(), setup.groups(), new Reading(topic, group)));
    }
    return new Run(Result.of(history.only(new Reading(topic, group))));
  }

  /**
   * What became of the records that were not processed exactly once, and why; the gravest first.
   */
  public List<Finding> findings() {
    return result.judgement().outcomes().stream()
        .map(outcome -> new Finding(outcome, history.setup()))
        .toList();
  }

  /** What stands between this run and a proof, and what the lab saw and did not judge. */
  public List<Finding> doubts() {
    return result.judgement().doubts().stream()
        .map(doubt -> new Finding(doubt.outcome(), history.setup()))
        .toList();
  }

  /**
   * The result in one word, such as LOST, DUPLICATED or CLEAN. If several apply, it is the first in
   * the order of {@link Verdict}.
   */
  public Verdict verdict() {
    return result.judgement().verdict();
  }

  /** Processed at least once. */
  public Records processed() {
    return new Records(result.judgement().processed(), history.setup());
  }

  /**
   * Neither processed nor skipped, and not to be delivered again; or acknowledged, and not in the
   * log.
   */
  public Records lost() {
    return records(Fate.LOST);
  }

  /** Processed more than once; or, in a run with no consumer, stored more than once. */
  public Records duplicated() {
    return records(Fate.DUPLICATED);
  }

  /** Never processed, but still due to a group that makes no progress. */
  public Records stuck() {
    return records(Fate.STUCK);
  }

  /** Set aside on purpose: filtered or dead-lettered. */
  public Records skipped() {
    return records(Fate.SKIPPED);
  }

  /** Begun, never seen to end and never run again; or cut off by the end of the run. */
  public Records uncertain() {
    return records(Fate.UNCERTAIN);
  }

  /** Reported to the producer loop as written. */
  public Records acknowledged() {
    return new Records(history.records(Phase.ACKED), history.setup());
  }

  /** Reported to the producer loop as failed, whether or not the log holds them. */
  public Records failed() {
    return records(Fate.FAILED, Fate.FAILED_YET_STORED);
  }

  /** Reported as failed, and in the log all the same. */
  public Records failedYetStored() {
    return records(Fate.FAILED_YET_STORED);
  }

  /** In the log at two offsets or more. */
  public Records storedTwice() {
    return records(Fate.STORED_TWICE);
  }

  /** In the log behind a record that was sent after them. */
  public Records reordered() {
    return records(Fate.REORDERED);
  }

  private Records records(Fate... fates) {
    return new Records(
        Stream.of(fates).map(result.judgement()::records).reduce(RecordSet.EMPTY, RecordSet::plus),
        history.setup());
  }

  /**
   * Where the run stood when the first fault fired.
   *
   * @throws IllegalStateException if none did
   */
  public Snapshot atFault() {
    if (history.firings().isEmpty()) {
      throw new IllegalStateException(
          history.setup().faults().isEmpty()
              ? "This run had no fault. Add one with .fault(...)."
              : "No fault fired in this run. " + this);
    }
    return snapshots(history.firings().subList(0, 1)).get(0);
  }

  /** Where it stood at every firing, in order. */
  public List<Snapshot> atFaults() {
    return snapshots(history.firings());
  }

  private List<Snapshot> snapshots(List<Firing> firings) {
    List<RecordCounts> counts = history.countsAt(firings.stream().map(Firing::time).toList());
    return IntStream.range(0, firings.size())
        .mapToObj(i -> new Snapshot(firings.get(i), counts.get(i), history.setup().first()))
        .toList();
  }

  /**
   * From the first assignment to the first batch. The auto-commit timer is already running
   * meanwhile.
   */
  public Duration firstBatchDelay() {
    return Pace.firstBatchDelay(history)
        .orElseThrow(() -> new IllegalStateException("No batch was fetched in this run."));
  }

  /** Records processed, or else acknowledged, per second by the first process. */
  public double recordsPerSecond() {
    return Pace.recordsPerSecond(history);
  }

  /** The median time from send() to its acknowledgement. */
  public Duration medianLatency() {
    String none = "No producer loop had a record acknowledged in this run.";
    return Pace.medianLatency(history).orElseThrow(() -> new IllegalStateException(none));
  }

  /**
   * Offsets over time, framed on the fault; for a producer alone, or writes that were lost, each
   * replica's log end.
   */
  public XYChart chart() {
    return result.chart();
  }

  /** The chart of one partition of the first topic and group, in full size. */
  public XYChart chart(int partition) {
    int last =
        history.finalOffsets().stream().mapToInt(each -> each.partition().number()).max().orElse(0);
    Limits.between("partition", partition, 0, last);
    return OffsetChart.of(
        history, result.judgement(), history.setup().first().partition(partition));
  }

  /** The run to step through, record by record. Every saved report has it too. */
  public Player player() {
    return new Player(result);
  }

  /** Everything that happened: seconds, process, event, partition, offset, detail. */
  public Table events() {
    return EventTable.of(history, history.allEvents());
  }

  /**
   * Each commit as the broker stored it: seconds, partition, committed, process, by, ms after
   * poll().
   */
  public Table commits() {
    return Tables.commits(history);
  }

  /**
   * The run step by step: fetched, processed, queued and committed at each poll, commit and fault.
   */
  public Table replay() {
    return Tables.replay(history);
  }

  /**
   * Fails if a record is lost or stuck, or if that is in doubt, with the offsets, cause and a saved
   * report.
   */
  public Run assertNoLoss() {
    if (!showsNoLoss()) {
      throw failure("Expected no loss.");
    }
    return this;
  }

  /** Fails if a record was duplicated, or if that is in doubt, whatever the verdict. */
  public Run assertNoDuplicates() {
    if (!result.judgement().provesNoDuplicates()) {
      throw failure("Expected no duplicates.");
    }
    return this;
  }

  boolean showsNoLoss() {
    return result.judgement().provesNoLoss();
  }

  AssertionError failure(String expectation) {
    return Reports.failure(expectation + "\n" + this, name(), this::save);
  }

  /** Writes the report as one self-contained HTML file, and returns its absolute path. */
  public Path save(Path file) {
    return Reports.save(file, () -> Pages.run(result));
  }

  Result result() {
    return result;
  }

  /** The verdict, with each range's offsets and cause. */
  @Override
  public String toString() {
    return Summary.text(result);
  }
}
