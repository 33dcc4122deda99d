package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects outcomes. A record keeps the first cause that it is given for a fate. */
final class Outcomes {
  private record Key(Fate fate, Reading reading, Why why) {}

  private final Map<Key, RecordSet> outcomes = new LinkedHashMap<>();
  private final Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);

  void add(Fate fate, RecordSet records, Why why) {
    RecordSet added = records.minus(records(fate));
    added
        .readings()
        .forEach(
            reading ->
                outcomes.merge(new Key(fate, reading, why), added.of(reading), RecordSet::plus));
    fates.merge(fate, added, RecordSet::plus);
  }

  /** Explains range by range, as far as that is worth a reader's while. */
  void addEach(Fate fate, RecordSet records, java.util.function.Consumer<Range> explain) {
    records.ranges().stream().limit(200).forEach(explain);
    add(
        fate,
        records,
        Why.of(
            Cause.UNKNOWN,
            "These lie in too many separate ranges to trace one by one; see run.events()."));
  }

  RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }

  /** The gravest first, and of those what an exception caused. */
  List<Outcome> all() {
    return outcomes.entrySet().stream()
        .map(
            each ->
                new Outcome(
                    each.getKey().fate(),
                    each.getKey().reading(),
                    each.getValue(),
                    each.getKey().why()))
        .sorted(
            Comparator.comparing(Outcome::fate)
                .thenComparing(outcome -> outcome.why().cause() != Cause.EXCEPTION))
        .toList();
  }
}
