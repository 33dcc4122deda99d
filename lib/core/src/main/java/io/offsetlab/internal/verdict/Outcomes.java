package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.Fate;
import io.offsetlab.internal.history.Reading;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.RecordSet.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Collects outcomes. A record keeps the first cause that it is given for a fate. */
final class Outcomes {
  /** Ranges beyond these are counted, and not traced one by one. */
  static final int RANGES_EXPLAINED = 200;

  static final Why TOO_MANY_RANGES =
      Why.of(
          Cause.UNKNOWN,
          "These lie in too many separate ranges to trace one by one; see run.events().");

  private record Key(Fate fate, Reading reading, Why why) {}

  private final Map<Key, RecordSet> outcomes = new LinkedHashMap<>();
  private final Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);

  void add(Fate fate, RecordSet records, Why why) {
    RecordSet added = records.minus(records(fate));
    for (Reading reading : added.readings()) {
      outcomes.merge(new Key(fate, reading, why), added.of(reading), RecordSet::plus);
    }
    fates.merge(fate, added, RecordSet::plus);
  }

  void addEach(Fate fate, RecordSet records, Function<Range, Why> why) {
    records.ranges().stream()
        .limit(RANGES_EXPLAINED)
        .forEach(range -> add(fate, RecordSet.of(range), why.apply(range)));
    add(fate, records, TOO_MANY_RANGES);
  }

  RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }

  /** The gravest first, and of those what an exception caused. */
  List<Outcome> all() {
    List<Outcome> all = new ArrayList<>();
    outcomes.forEach((key, set) -> all.add(new Outcome(key.fate(), key.reading(), set, key.why())));
    all.sort(Comparator.comparing(outcome -> outcome.why().cause() != Cause.EXCEPTION));
    all.sort(Comparator.comparing(Outcome::fate));
    return all;
  }
}
