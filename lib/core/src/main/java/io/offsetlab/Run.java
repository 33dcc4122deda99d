package io.offsetlab;

import io.offsetlab.internal.history.Firing;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.report.OffsetChart;
import io.offsetlab.internal.report.Reports;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.report.Summary;
import io.offsetlab.internal.report.Tables;
import io.offsetlab.internal.verdict.Fate;
import io.offsetlab.internal.verdict.Pace;
import io.offsetlab.internal.verdict.Standing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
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

  public String name() {
    return result.name();
  }

  public String topic() {
    return history.setup().topic();
  }

  public String group() {
    return history.setup().group();
  }

  public Verdict verdict() {
    return result.judgement().verdict();
  }

  /** Processed at least once. */
  public Records processed() {
    return new Records(result.judgement().processed());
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
    return new Records(history.recordEvents().records(Kind.ACKED));
  }

  /** Reported to the producer loop as failed, whether or not the log holds them. */
  public Records failed() {
    return new Records(
        result
            .judgement()
            .records(Fate.FAILED)
            .plus(result.judgement().records(Fate.FAILED_YET_STORED)));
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

  private Records records(Fate fate) {
    return new Records(result.judgement().records(fate));
  }

  /**
   * Where the run stood when the first fault fired.
   *
   * @throws IllegalStateException if none did
   */
  public Snapshot atFault() {
    if (history.firings().isEmpty()) {
      throw new IllegalStateException(
          history.unfired().isEmpty()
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
    List<Standing> standings = Standing.at(history, firings.stream().map(Firing::time).toList());
    return IntStream.range(0, firings.size())
        .mapToObj(i -> new Snapshot(firings.get(i), standings.get(i)))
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
    return Pace.medianLatency(history)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "No producer loop had a record acknowledged in this run."));
  }

  /** Offsets over time, framed on the fault; for a producer alone, each replica's log end. */
  public XYChart chart() {
    return result.chart();
  }

  /** One partition's chart, in full size. */
  public XYChart chart(int partition) {
    return OffsetChart.of(
        history,
        result.judgement(),
        Limits.between("partition", partition, 0, history.finalOffsets().size() - 1));
  }

  /** Everything that happened: seconds, process, event, partition, offset, detail. */
  public Table events() {
    return Tables.events(history, history.allEvents());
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
   * Fails if the verdict is lost, stuck, unavailable or inconclusive, with the offsets, cause and a
   * saved report.
   */
  public Run assertNoLoss() {
    if (!showsNoLoss()) {
      throw failure("Expected no loss.");
    }
    return this;
  }

  /** Fails if a record was duplicated, or if the run proves nothing. */
  public Run assertNoDuplicates() {
    if (duplicated().count() > 0 || verdict() == Verdict.INCONCLUSIVE) {
      throw failure("Expected no duplicates.");
    }
    return this;
  }

  boolean showsNoLoss() {
    return verdict() == Verdict.DUPLICATED
        || verdict() == Verdict.REORDERED
        || verdict() == Verdict.CLEAN;
  }

  AssertionError failure(String expectation) {
    String report;
    try {
      report = "Report: " + save(Reports.newFile(name()));
    } catch (LabException | LinkageError | InternalError e) {
      // As on a JRE without fonts. The verdict matters more than its picture.
      report = "No report could be saved: " + e.getMessage();
    }
    return new AssertionError(expectation + "\n" + this + "\n" + report);
  }

  /** Writes the report as one self-contained HTML file, and returns its absolute path. */
  public Path save(Path file) {
    return Reports.save(result, file);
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
