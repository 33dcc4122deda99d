package io.offsetlab.oracle;

import io.offsetlab.Records;
import io.offsetlab.Run;
import io.offsetlab.Verdict;
import java.util.Set;
import java.util.TreeSet;

/** What the lab says of a run, through its public API. */
record Claim(
    Verdict verdict,
    Set<Id> lost,
    Set<Id> duplicated,
    Set<Id> stuck,
    Set<Id> uncertain,
    boolean passesNoLoss,
    boolean passesNoDuplicates) {

  static Claim of(Run run) {
    return new Claim(
        run.verdict(),
        ids(run.lost()),
        ids(run.duplicated()),
        ids(run.stuck()),
        ids(run.uncertain()),
        passes(run::assertNoLoss),
        passes(run::assertNoDuplicates));
  }

  private static Set<Id> ids(Records records) {
    Set<Id> ids = new TreeSet<>();
    for (int partition : records.partitions()) {
      records.offsets(partition).forEach(offset -> ids.add(new Id(partition, offset)));
    }
    return ids;
  }

  private static boolean passes(Runnable assertion) {
    try {
      assertion.run();
      return true;
    } catch (AssertionError e) {
      return false;
    }
  }
}
