package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static io.offsetlab.SmallRuns.assertVerdict;
import static io.offsetlab.SmallRuns.depot;
import static io.offsetlab.SmallRuns.forwardInTransactions;
import static io.offsetlab.SmallRuns.loop;
import static io.offsetlab.SmallRuns.running;
import static io.offsetlab.SmallRuns.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.offsetlab.internal.support.Await;
import io.offsetlab.programs.Depot;
import io.offsetlab.programs.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Subjects that lose nothing, in circumstances that look like a loss or a stuck group. */
class FalseLossesIT {
  @TempDir Path folder;

  /** Keeps poll() from returning for a while after the consumer's position has moved. */
  public static final class SlowInterceptor implements ConsumerInterceptor<String, String> {
    @Override
    public ConsumerRecords<String, String> onConsume(ConsumerRecords<String, String> records) {
      Await.pause(Duration.ofMillis(600));
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @Test
  @Tag("slow")
  void aSlowPollIsNoReset() {
    Run run =
        loop(4)
            .consumerConfig("interceptor.classes", SlowInterceptor.class.getName())
            .quietTime(Duration.ofSeconds(2))
            .fault(Fault.halt().atOffset(1).everyTime())
            .run();
    assertFates(run, "none", "0", "1-3");
    assertVerdict(run, Verdict.STUCK);
  }

  @Test
  @Tag("slow")
  void aTransactionThatAHaltLeftOpenDoesNotHideWhatTheReplacementCommitted() {
    Run run =
        loop(4)
            .sink(Sink.outputTopic())
            .consumerConfig("max.poll.records", 2)
            .consumer(
                (consumer, work) -> {
                  Properties settings = work.clientProperties();
                  settings.put("transactional.id", work.group() + "-" + work.processNumber());
                  settings.put("transaction.timeout.ms", 15_000);
                  forwardInTransactions(consumer, work, settings);
                })
            .fault(Fault.halt().afterRecords(3))
            .run();
    assertVerdict(run, Verdict.CLEAN);
  }

  @Test
  @Tag("slow")
  void aHealthyMemberLosesNothingBecauseAnotherIsStuck() {
    Path starts = folder.resolve("starts");
    Run run =
        loop(2)
            .partitions(2)
            .members(2)
            .consumer(
                (consumer, work) -> {
                  int partition = work.memberNumber() - 1;
                  Lines.append(starts, partition);
                  consumer.assign(List.of(new TopicPartition(work.topic(), partition)));
                  while (work.running()) {
                    for (var record : consumer.poll(Loops.POLL)) {
                      if (partition == 0) {
                        work.process(record);
                      } else {
                        ForkJoinPool.commonPool()
                            .execute(() -> work.process(outlastingTheRestarts(record, starts)));
                      }
                      consumer.commitSync();
                    }
                  }
                })
            .fault(Fault.halt().atOffset(0, 0).everyTime())
            .run();
    assertThat(run.lost()).as("%s", run).hasToString("none");
    assertThat(run.stuck().partitions()).as("%s", run).containsExactly(0);
    assertThat(run.processed().count() + run.uncertain().count()).as("%s", run).isEqualTo(1);
  }

  /** A slow call that ends a little after partition 0's third restart. */
  private static <T> T outlastingTheRestarts(T result, Path starts) {
    Await.until(
        "three restarts",
        Duration.ofMinutes(2),
        () -> Collections.frequency(Lines.of(starts), "0") >= 4);
    Await.pause(Duration.ofSeconds(3));
    return result;
  }

  /** The two runs overlap, as each does little but wait. */
  @Test
  @Tag("slow")
  void aSlowStartAndASlowRestartAreWaitedFor() {
    Executor ownThread = task -> new Thread(task).start();
    var first = CompletableFuture.supplyAsync(slowToStartIn(1)::run, ownThread);
    var second = CompletableFuture.supplyAsync(slowToStartIn(2)::run, ownThread);
    assertAll(
        () -> assertFates(first.join(), "none", "0", "none"),
        () -> assertFates(second.join(), "none", "0", "none"));
  }

  private static Experiment slowToStartIn(int process) {
    return loop(3)
        .named("process " + process + " starts slowly")
        .consumer(
            (consumer, work) -> {
              if (work.processNumber() == process) {
                Thread.sleep(22_000);
              }
              Loops.SAFE.run(consumer, work);
            })
        .fault(Fault.halt().afterRecords(1));
  }

  @Test
  void recordsThatAProducerAbortsAreNotLost() {
    Run run =
        Lab.shared()
            .experiment("producer")
            .records(3)
            .producerConfig("transactional.id", unique("writer"))
            .producer(
                (producer, feed) -> {
                  producer.initTransactions();
                  producer.beginTransaction();
                  feed.records().forEach(producer::send);
                  producer.flush();
                  producer.abortTransaction();
                })
            .run();
    assertThat(run.lost()).as("%s", run).hasToString("none");
    assertThat(run.toString()).contains("aborted");
  }

  @Test
  void aHandlerCallWithAnEmptyListIsNotAnEmptyBatch() {
    Path effects = folder.resolve("effects");
    Run run =
        running(depot("tags", effects).handler(Depot.class.getName() + "#storeTagged"), 4).run();
    assertThat(Lines.of(effects)).containsExactly("0", "1", "2", "3");
    assertThat(run.lost()).as("%s", run).hasToString("none");
  }

  @Test
  void aPropertiesFileThatResetsToLatestStartsAtZero() throws IOException {
    Path file =
        Files.writeString(folder.resolve("consumer.properties"), "auto.offset.reset=latest\n");
    Run run = loop(3).consumerConfig(file).run();
    assertVerdict(run, Verdict.CLEAN);
    assertThat(run.toString()).contains("offset 0");
  }

  @Test
  void latestKeepsItsEffectWhenItIsSetByKey() {
    assertFates(loop(3).consumerConfig("auto.offset.reset", "latest").run(), "0-2", "none", "none");
  }

  @Test
  void aCommitThatTheLogHasLeftBehindIsNotWhereTheNextConsumerGoesOn() {
    Run run =
        Loops.base()
            .consumerConfig("auto.offset.reset", "latest")
            .beforeStart(
                stage -> {
                  stage.commit(0, 0);
                  stage.deleteRecordsBefore(0, 5);
                })
            .consumer(
                (consumer, work) -> {
                  // Paused, so that a poll ends at the commit before a fetch finds it out of range.
                  consumer.assign(List.of(new TopicPartition(work.topic(), 0)));
                  consumer.pause(consumer.assignment());
                  consumer.assignment().forEach(consumer::position);
                  consumer.poll(Loops.POLL);
                  consumer.resume(consumer.assignment());
                  while (work.running()) {
                    consumer.poll(Loops.POLL).forEach(work::process);
                  }
                })
            .run();
    assertFates(run, "0-19", "none", "none");
  }

  @Test
  void aRetryGroupThatJoinsLateStartsAtZeroToo() {
    Path effects = folder.resolve("effects");
    Run run =
        running(depot("retryGroup", effects).env("OTHER", "parcels-retry"), 3)
            .topic("parcels")
            .group("parcels")
            .retryTopics("parcels-retry")
            .run();
    assertVerdict(run, Verdict.CLEAN);
    assertThat(Lines.of(effects)).containsExactlyInAnyOrder("0", "1", "2");
  }

  @Test
  @Tag("slow")
  @EnabledIfSystemProperty(
      named = "repeat",
      matches = ".+",
      disabledReason = "it waits out a session of 75 s; -Drepeat runs it")
  void aProgramsOwnSessionTimeoutIsWaitedOut() {
    Run run =
        running(depot("longSession", folder.resolve("effects")), 3)
            .removeDeadMembers(false)
            .fault(Fault.halt().afterRecords(1))
            .run();
    assertFates(run, "none", "0", "none");
  }
}
