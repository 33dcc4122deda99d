package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Impossible settings are refused with no lab at all, and so before anything starts. */
class RefusalsTest {
  private static final Experiment BARE = new Experiment(null, new Plan("test"));
  private static final Experiment BASE = BARE.records(20).consumer(Loops.SAFE);
  private static final Experiment ON_TIMER = BASE.startOnCommitTimer(true);

  private static Arguments refusal(String message, Runnable attempt) {
    return Arguments.of(message, attempt);
  }

  static Stream<Arguments> impossible() {
    return Stream.of(
        refusal("records must be from 0 to 5,000,000, not -1", () -> BASE.records(-1)),
        refusal("not 5,000,001", () -> BASE.records(5_000_001)),
        refusal("partitions must be from 1 to 500", () -> BASE.partitions(0)),
        refusal("members must be from 1 to 16", () -> BASE.members(17)),
        refusal(
            "size in bytes of record 0",
            () -> BASE.records(List.of(new ProducerRecord<>("t", new byte[9 << 20])))),
        refusal("String or byte[]", () -> BASE.records(List.of(new ProducerRecord<>("t", 7)))),
        refusal("workTime must be", () -> BASE.workTime(Duration.ofMillis(-1))),
        refusal("Use .alsoGroup(...) with a program", () -> BASE.alsoGroup("audit").run()),
        refusal("named twice", () -> BASE.topic("orders").records("orders", 5).run()),
        refusal(
            "every input a key of its own",
            () -> BASE.records("payments", 5).sink(Sink.outputTopic()).run()),
        refusal("with one member", () -> ON_TIMER.members(2).run()),
        refusal("is for a .consumer(loop)", () -> ON_TIMER.program(Program.command("true")).run()),
        refusal(
            "may be 10,000 at most",
            () -> ON_TIMER.consumerConfig("auto.commit.interval.ms", 10_001).run()),
        refusal("has no records", () -> BASE.records(0).run()),
        refusal("nothing to run", BARE::run),
        refusal("has no trigger", () -> BASE.fault(Fault.halt()).run()),
        refusal("afterRecords must be 1 or more", () -> Fault.halt().afterRecords(0)),
        refusal(
            "beyond the last record: there are 20",
            () -> BASE.fault(Fault.halt().afterRecords(21)).run()),
        refusal(
            "partition 0 holds 10 records",
            () -> BASE.partitions(2).fault(Fault.halt().atOffset(10)).run()),
        refusal("partition 3 holds 0 records", () -> BASE.fault(Fault.halt().atOffset(3, 0)).run()),
        refusal("beyond the last record", () -> BASE.sweep(Fault.halt(), 1, 21)),
        refusal("last point must be from 5", () -> BASE.sweep(Fault.halt(), 5, 4)),
        refusal("everyTime() must follow", () -> Fault.halt().afterRecords(1).everyTime()),
        refusal("not one of Kafka's errors", () -> Fault.refuse("REBALANCING")),
        refusal("Use .atCommit(n)", () -> BASE.fault(Fault.timeOut().afterRecords(1)).run()),
        refusal("Use Fault.refuse(error)", () -> BASE.fault(Fault.exception().atCommit(1)).run()),
        refusal(
            "afterCall is for programs",
            () -> BASE.fault(Fault.halt().afterCall("a.B#c", 1)).run()),
        refusal("does not name a method", () -> Fault.halt().afterCall("a.B.c", 1)),
        refusal(
            "afterNextCommit holds",
            () -> BASE.fault(Fault.halt().onRevoke().afterNextCommit(Duration.ZERO)).run()),
        refusal("cannot be swept", () -> BASE.sweep(Fault.halt().onRevoke(), 1, 2)),
        refusal("explore() is for consumers", () -> BARE.producer(ProducerIT.ONE_BY_ONE).explore()),
        refusal("Only Fault.terminate()", () -> Fault.kill().grace(Duration.ZERO)),
        refusal("needs a producer", () -> BASE.fault(Fault.cut().atRequest(1)).run()),
        refusal(
            "needs a consumer",
            () -> BARE.producer(ProducerIT.ONE_BY_ONE).fault(Fault.halt().afterRecords(1)).run()),
        refusal("Use .group(name)", () -> BASE.consumerConfig("group.id", "g")),
        refusal("Use .replicas(n)", () -> BASE.topicConfig("replication.factor", 3)),
        refusal("max.poll.records", () -> BASE.consumerConfig("max.poll.records", 0)),
        refusal(
            "Did you mean min.insync.replicas?", () -> BASE.topicConfig("min.in.sync.replicas", 2)),
        refusal("Did you mean acks?", () -> BASE.producerConfig("ack", "all")),
        refusal("cannot be a run's topic", () -> BASE.topic("__consumer_offsets")),
        refusal("not a version", () -> BASE.clientVersion("4.1.1; ls")),
        refusal("class#method", () -> Program.main("a.Main", ".").handler("a.B.c")),
        refusal("1 broker or 3", () -> Lab.start(2)),
        refusal(
            "The lab sets listeners itself",
            () -> Lab.builder().brokerConfig("listeners", "PLAINTEXT://:9092")),
        refusal("no bootstrap.servers", () -> Lab.connect(Map.of())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("impossible")
  void isRefused(String message, Runnable attempt) {
    assertThatThrownBy(attempt::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "max.poll.record, max.poll.records",
    "max-poll-records, max.poll.records",
    "MAX_POLL_RECORDS, max.poll.records",
    "maxPollRecords, max.poll.records",
    "auto.commit.interval, auto.commit.interval.ms",
    "auto.commit.enable, enable.auto.commit",
    "auto.ofset.reset, auto.offset.reset"
  })
  void aNearMissNamesTheRealKey(String typed, String real) {
    assertThatThrownBy(() -> BASE.consumerConfig(typed, "1"))
        .hasMessageContainingAll(typed, "Did you mean " + real + "?");
  }

  @Test
  void otherUnknownKeysPassAndStepsLeaveTheBaseAlone() {
    assertThat(BASE.consumerConfig("schema.registry.url", "x").plan().consumerConfig)
        .containsOnlyKeys("schema.registry.url");
    assertThat(BASE.plan().consumerConfig).isEmpty();
  }

  @Test
  void aCapturedValueThatCannotTravelIsNamed() {
    Thread thread = Thread.currentThread();
    assertThatThrownBy(BASE.consumer((consumer, work) -> thread.getName())::run)
        .hasMessageContaining("The loop captures a java.lang.Thread");
  }
}
