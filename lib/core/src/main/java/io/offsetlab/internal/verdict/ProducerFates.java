package io.offsetlab.internal.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;

/** Holds what a producer was told against what the log turned out to hold. */
final class ProducerFates {
  private final History history;
  private final LongToDoubleFunction clock;
  private final Map<Fate, RecordSet> fates = new EnumMap<>(Fate.class);
  private final RecordSet sentTwice;

  ProducerFates(History history, StoredLog log) {
    this.history = history;
    this.clock = history.clock();
    Counts copies = new Counts();
    Counts sends = new Counts();
    log.forEach((partition, offset, record) -> copies.increment(partition, record));
    history.of(Kind.SENT).forEach(send -> sends.increment(send.partition(), send.offset()));
    RecordSet stored = copies.atLeast(1);
    RecordSet acknowledged = history.recordEvents().records(Kind.ACKED);
    RecordSet failed = history.recordEvents().records(Kind.SEND_FAILED).minus(acknowledged);
    this.sentTwice = sends.atLeast(2);
    fates.put(Fate.LOST, acknowledged.minus(stored));
    fates.put(Fate.UNCERTAIN, sends.atLeast(1).minus(acknowledged).minus(failed).minus(stored));
    fates.put(Fate.STORED_TWICE, copies.atLeast(2));
    fates.put(Fate.DUPLICATED, copies.atLeast(2));
    fates.put(Fate.FAILED, failed.minus(stored));
    fates.put(Fate.FAILED_YET_STORED, failed.intersect(stored));
    fates.put(Fate.REORDERED, overtaken(log));
  }

  /** The records whose first copy stands after that of a record first sent later. */
  private RecordSet overtaken(StoredLog log) {
    Map<Integer, int[]> ranks = new HashMap<>();
    RecordSet sent = history.recordEvents().records(Kind.SENT);
    AtomicInteger sends = new AtomicInteger();
    history
        .of(Kind.SENT)
        .forEach(
            send -> {
              int[] rank =
                  ranks.computeIfAbsent(
                      send.partition(), partition -> new int[(int) sent.end(partition)]);
              if (rank[(int) send.offset()] == 0) {
                rank[(int) send.offset()] = sends.incrementAndGet();
              }
            });
    RecordSet.Builder overtaken = new RecordSet.Builder();
    Counts seen = new Counts();
    Map<Integer, Integer> highest = new HashMap<>();
    log.forEach(
        (partition, offset, record) -> {
          if (sent.contains(partition, record) && seen.increment(partition, record) == 1) {
            int rank = requireNonNull(ranks.get(partition))[record];
            if (highest.merge(partition, rank, Math::max) > rank) {
              overtaken.add(partition, record);
            }
          }
        });
    return overtaken.build();
  }

  Map<Fate, RecordSet> fates() {
    return fates;
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    RecordSet twice = records(Fate.STORED_TWICE);
    records(Fate.LOST).ranges().stream()
        .collect(
            Collectors.groupingBy(
                this::whyLost,
                LinkedHashMap::new,
                Collectors.reducing(RecordSet.EMPTY, RecordSet::of, RecordSet::plus)))
        .forEach((cause, records) -> findings.add(new Finding(Fate.LOST, records, cause)));
    findings.add(
        new Finding(
            Fate.UNCERTAIN,
            records(Fate.UNCERTAIN),
            "The producer ended before it had an answer for them, and they are not in the log."));
    findings.add(
        new Finding(
            Fate.STORED_TWICE,
            twice.intersect(sentTwice),
            "The loop sent them again, and idempotence covers only the producer's own retries, so"
                + " each has two offsets."));
    findings.add(
        new Finding(
            Fate.STORED_TWICE,
            twice.minus(sentTwice),
            "The broker had stored them when the producer retried"
                + afterFault()
                + ", so each has two offsets."));
    findings.add(
        new Finding(
            Fate.REORDERED,
            records(Fate.REORDERED),
            "Records sent later were stored first, while these were retried" + afterFault() + "."));
    findings.add(
        new Finding(
            Fate.FAILED_YET_STORED,
            records(Fate.FAILED_YET_STORED),
            "The producer reported "
                + failure(Fate.FAILED_YET_STORED)
                + ", but the broker had stored them."));
    findings.add(
        new Finding(
            Fate.FAILED,
            records(Fate.FAILED),
            "The producer reported "
                + failure(Fate.FAILED)
                + ", and they are not in the log. The sender knows, so that is no loss."));
    findings.removeIf(finding -> finding.records().isEmpty());
    return findings;
  }

  private RecordSet records(Fate fate) {
    return fates.getOrDefault(fate, RecordSet.EMPTY);
  }

  private String failure(Fate fate) {
    return history
        .of(Kind.SEND_FAILED)
        .filter(event -> records(fate).contains(event.partition(), event.offset()))
        .map(Event::text)
        .distinct()
        .collect(joining(" or "));
  }

  private String afterFault() {
    return history.firings().stream()
        .findFirst()
        .map(firing -> " after \"" + firing.fault() + "\" " + when(firing.time()))
        .orElse("");
  }

  private String whyLost(RecordSet.Range range) {
    long acknowledged =
        history
            .of(Kind.ACKED, range.partition())
            .filter(ack -> ack.offset() == range.first())
            .mapToLong(Event::time)
            .min()
            .orElse(0);
    Optional<Event> powerCut =
        history
            .of(Kind.STEP)
            .filter(step -> step.time() > acknowledged && step.text().startsWith("power cut"))
            .findFirst();
    if (powerCut.isPresent()) {
      return "They were acknowledged but not flushed when the simulated power cut hit every replica"
          + " "
          + when(powerCut.get().time())
          + ".";
    }
    if (history.setup().settings().getOrDefault("producer acks", "").equals("0")) {
      return "With acks=0 they counted as written once they were sent, and they never reached the"
          + " log"
          + afterFault()
          + ".";
    }
    int oldLeader =
        history
            .of(Kind.LEADER)
            .filter(leader -> leader.time() <= acknowledged)
            .reduce((a, b) -> b)
            .map(Event::client)
            .orElse(-1);
    return history
        .of(Kind.LEADER, range.partition())
        .filter(
            leader ->
                leader.time() > acknowledged
                    && leader.client() >= 0
                    && leader.client() != oldLeader)
        .findFirst()
        .map(
            leader ->
                "Broker "
                    + oldLeader
                    + " acknowledged them, but broker "
                    + leader.client()
                    + " did not have them when it was elected leader "
                    + when(leader.time())
                    + ".")
        .orElse(
            "They were acknowledged, but are not in the log that the leader serves at the end.");
  }

  private String when(long time) {
    return "at " + Words.seconds(clock.applyAsDouble(time));
  }
}
