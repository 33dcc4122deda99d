package io.offsetlab;

import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.verdict.Outcome;
import java.util.OptionalInt;

/** One statement of a run's report, as data: some records of one topic and group, and why. */
public final class Finding {
  private final Outcome outcome;
  private final Setup setup;

  Finding(Outcome outcome, Setup setup) {
    this.outcome = outcome;
    this.setup = setup;
  }

  /** {@link Fate#UNCERTAIN} for a doubt. */
  public Fate fate() {
    return outcome.fate();
  }

  /** The topic that holds these records. */
  public String topic() {
    return outcome.reading().topic();
  }

  /** The consumer group that was to process these records. */
  public String group() {
    return outcome.reading().group();
  }

  /** None, for a doubt about the run as a whole. */
  public Records records() {
    return new Records(outcome.records(), setup.only(outcome.reading()));
  }

  /** Why these records met their fate, as a constant that a test can assert. */
  public Cause cause() {
    return outcome.why().cause();
  }

  /** The process behind the cause, counted from 1; empty if it was none of them. */
  public OptionalInt process() {
    int process = outcome.why().process();
    return process > 0 ? OptionalInt.of(process) : OptionalInt.empty();
  }

  /** The cause, in a sentence. */
  @Override
  public String toString() {
    return outcome.why().text();
  }
}
