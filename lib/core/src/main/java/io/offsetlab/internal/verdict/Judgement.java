package io.offsetlab.internal.verdict;

import io.offsetlab.Fate;
import io.offsetlab.Verdict;
import io.offsetlab.internal.history.RecordSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a history amounts to. */
public record Judgement(
    Verdict verdict,
    RecordSet processed,
    Map<Fate, RecordSet> fates,
    List<Outcome> outcomes,
    List<Doubt> doubts) {
  public RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }

  public boolean provesNoLoss() {
    return !Set.of(Verdict.LOST, Verdict.STUCK, Verdict.UNAVAILABLE).contains(verdict)
        && doubts.stream().noneMatch(doubt -> doubt.touches() == Doubt.Touches.EVERYTHING);
  }

  public boolean provesNoDuplicates() {
    return records(Fate.DUPLICATED).isEmpty()
        && doubts.stream().allMatch(doubt -> doubt.touches() == Doubt.Touches.NOTHING);
  }
}
