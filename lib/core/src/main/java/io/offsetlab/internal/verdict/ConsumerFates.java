package io.offsetlab.internal.verdict;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.SinkContents;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The fate of each record in a consumer run, from the effects that were seen. */
final class ConsumerFates {
  private final History history;
  private final RecordSet processed;
  private final RecordSet cutOff;
  private final Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);

  /** The processes that were alive when the lab ended the run. */
  private final Set<Integer> survivors;

  ConsumerFates(History history) {
    this.history = history;
    long stop = history.stopTime();
    this.survivors = history.of(Kind.START).map(Event::process).collect(Collectors.toSet());
    history
        .of(Kind.EXIT)
        .filter(exit -> exit.time() < stop)
        .forEach(exit -> survivors.remove(exit.process()));
    Counts effects = new Counts();
    history.of(Kind.DONE).forEach(done -> effects.increment(done.partition(), done.offset()));
    this.processed = history.sink().map(SinkContents::present).orElseGet(() -> effects.atLeast(1));
    this.cutOff = history.sink().isPresent() ? RecordSet.EMPTY : cutOff();
    RecordSet skipped = history.recordEvents().records(Kind.SKIP).minus(processed);
    fates.put(
        Fate.DUPLICATED,
        history.sink().map(SinkContents::repeated).orElseGet(() -> effects.atLeast(2)));
    fates.put(Fate.SKIPPED, skipped);
    divide(history.expected().minus(processed).minus(skipped));
  }

  RecordSet processed() {
    return processed;
  }

  Map<Fate, RecordSet> fates() {
    return fates;
  }

  RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }

  /**
   * Records whose effect began and was never seen to end, or whose work the lab's stop interrupted.
   */
  RecordSet cutOffRecords() {
    return cutOff;
  }

  RecordSet rerunAfterCut() {
    return cutOff.intersect(processed);
  }

  private RecordSet cutOff() {
    Map<Integer, RecordSet.Builder> open = new HashMap<>();
    long stop = history.stopTime();
    history.recordEvents().stream()
        .forEach(
            event -> {
              RecordSet.Builder own =
                  open.computeIfAbsent(event.process(), process -> new RecordSet.Builder());
              boolean survivor = survivors.contains(event.process());
              if (event.is(Kind.EFFECT) || (event.is(Kind.BEGIN) && survivor)) {
                own.add(event.partition(), event.offset());
              } else if (event.is(Kind.DONE) || (event.is(Kind.FAILED) && event.time() < stop)) {
                own.remove(event.partition(), event.offset(), event.offset() + 1);
              }
            });
    return open.values().stream()
        .map(RecordSet.Builder::build)
        .reduce(RecordSet.EMPTY, RecordSet::plus);
  }

  /** Shares the records that were never processed among uncertain, stuck and lost. */
  private void divide(RecordSet missing) {
    if (history.of(Kind.UNTRACED).findAny().isPresent()) {
      // Any of them may be the one behind an effect that could not be traced.
      fates.put(Fate.UNCERTAIN, missing);
      return;
    }
    RecordSet rest = missing.minus(cutOff);
    RecordSet due = rest.intersect(due());
    RecordSet held =
        history.ending() == Ending.BUSY || history.ending() == Ending.TIME_LIMIT
            ? rest.minus(due).intersect(fetchedBySurvivors())
            : RecordSet.EMPTY;
    RecordSet stuck = history.ending() == Ending.TIME_LIMIT ? RecordSet.EMPTY : due;
    RecordSet lost = rest.minus(due).minus(held);
    fates.put(Fate.STUCK, stuck);
    fates.put(Fate.LOST, lost);
    fates.put(Fate.UNCERTAIN, missing.minus(stuck).minus(lost));
  }

  private RecordSet fetchedBySurvivors() {
    RecordSet.Builder fetched = new RecordSet.Builder();
    history
        .of(Kind.FETCH)
        .filter(fetch -> survivors.contains(fetch.process()))
        .forEach(fetch -> fetched.add(fetch.partition(), fetch.offset(), fetch.end()));
    return fetched.build();
  }

  /** The records that the group would be given if it went on, or started again. */
  private RecordSet due() {
    RecordSet.Builder due = new RecordSet.Builder();
    for (PartitionOffsets offsets : history.finalOffsets()) {
      int partition = offsets.partition();
      Positions positions = new Positions(history, partition);
      long from = Math.min(resumePoint(offsets), positions.lowestAtEnd(survivors));
      due.add(
          partition,
          Math.min(Math.max(from, offsets.logStart()), offsets.logEnd()),
          offsets.logEnd());
      positions.jumpsOfLastProcess().forEach(jump -> due.remove(partition, jump.from(), jump.to()));
    }
    history.of(Kind.WAITING).forEach(waiting -> due.add(waiting.partition(), waiting.offset()));
    return due.build();
  }

  private long resumePoint(PartitionOffsets offsets) {
    if (offsets.committed() >= offsets.logStart() && offsets.committed() <= offsets.logEnd()) {
      return offsets.committed();
    }
    return history.setup().resetPolicy().equals("latest") ? offsets.logEnd() : offsets.logStart();
  }
}
