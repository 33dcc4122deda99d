package io.offsetlab.internal.verdict;

import io.offsetlab.Verdict;
import io.offsetlab.internal.history.RecordSet;
import java.util.List;
import java.util.Map;

/**
 * What a history amounts to.
 *
 * @param doubts why the run proves nothing, a sentence each; any at all rules out a pass
 * @param notes what else a reader should know
 */
public record Judgement(
    Verdict verdict,
    RecordSet processed,
    Map<Fate, RecordSet> fates,
    List<Finding> findings,
    List<String> doubts,
    List<String> notes) {

  public RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }
}
