package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static io.offsetlab.Loops.eachBatch;
import static io.offsetlab.SmallRuns.assertFails;
import static io.offsetlab.SmallRuns.assertVerdict;
import static io.offsetlab.SmallRuns.createTopic;
import static io.offsetlab.SmallRuns.depot;
import static io.offsetlab.SmallRuns.loop;
import static io.offsetlab.SmallRuns.running;
import static io.offsetlab.SmallRuns.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.programs.Depot;
import io.offsetlab.programs.Lines;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnreleasedInstanceIdException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Subjects that lose or repeat records, or prove nothing, in ways that are easy to overlook. */
class FalsePassesIT {
  @TempDir Path folder;

  @Test
  void aSinkTellsApartKeysThatAreNotText() {
    List<ProducerRecord<byte[], String>> records =
        IntStream.range(0xF0, 0xF4)
            .mapToObj(key -> new ProducerRecord<>("any", new byte[] {(byte) key}, "same"))
            .toList();
    Run run =
        loop(1)
            .records(records)
            .sink(Sink.outputTopic())
            .consumerConfig("key.deserializer", ByteArrayDeserializer.class.getName())
            .producerConfig("key.serializer", ByteArraySerializer.class.getName())
            .consumer(
                eachBatch(
                    (consumer, work, batch) -> {
                      for (ConsumerRecord<?, ?> record : batch) {
                        if (record.offset() == 0) {
                          work.process(record, () -> forward(work, record.key()));
                        }
                      }
                      consumer.commitSync();
                    }))
            .run();
    assertFates(run, "1-3", "none", "none");
  }

  private static void forward(Work work, Object key) {
    try (var producer = new KafkaProducer<Object, String>(work.clientProperties())) {
      producer.send(new ProducerRecord<>(work.outputTopic(), key, ""));
    }
  }

  @Test
  @Tag("slow")
  void newRecordsAtTheOffsetsOfTruncatedOnesAreOwedToo() {
    Path effects = folder.resolve("effects");
    Run run =
        loop(3)
            .consumer(
                eachBatch(
                    (consumer, work, batch) -> {
                      for (var record : batch) {
                        work.process(record, () -> Lines.append(effects, record.key()));
                      }
                      // With no leader epoch in the commit, the client cannot see a truncation.
                      TopicPartition partition = new TopicPartition(work.topic(), 0);
                      consumer.commitSync(
                          Map.of(partition, new OffsetAndMetadata(consumer.position(partition))));
                    }))
            .fault(Fault.halt().afterCommits(1))
            .beforeRestart(
                stage -> {
                  stage.powerCut();
                  stage.addRecords(5);
                })
            .run();
    // Keys 3-7 now stand at offsets 0-4, and the commit of 3 has survived.
    assertThat(Lines.of(effects)).containsExactly("0", "1", "2", "6", "7");
    assertVerdict(run, Verdict.LOST);
    assertThat(run.lost().count()).as("%s", run).isEqualTo(3);
  }

  @Test
  void aRunThatProcessedNothingDoesNotShowThatNothingIsRepeated() {
    Run run =
        loop(3)
            .consumer(eachBatch((consumer, work, batch) -> consumer.commitSync()))
            .fault(Fault.halt().afterRecords(1))
            .run();
    assertFails(run, run::assertNoDuplicates);
  }

  @Test
  void anEffectCutOffAndRunAgainMayBeADuplicate() {
    Path effects = folder.resolve("effects");
    Run run =
        loop(2)
            .consumer(
                eachBatch(
                    (consumer, work, batch) -> {
                      CountDownLatch written = new CountDownLatch(1);
                      for (var record : batch) {
                        Work.Effect write =
                            () -> {
                              Lines.append(effects, record.key());
                              written.countDown();
                              if (work.processNumber() == 1) {
                                new CountDownLatch(1).await();
                              }
                            };
                        if (work.processNumber() == 1 && record.offset() == 0) {
                          new Thread(() -> work.process(record, write)).start();
                          written.await();
                        } else {
                          work.process(record, write);
                        }
                      }
                      consumer.commitSync();
                    }))
            .fault(Fault.halt().atOffset(1))
            .run();
    assertThat(Lines.of(effects)).containsExactly("0", "0", "1");
    run.assertNoLoss();
    assertFails(run, run::assertNoDuplicates);
  }

  @Test
  void aTimedKillHitsTheMemberThatHasWork() {
    Path owner = folder.resolve("owner");
    Run run =
        loop(10)
            .members(3)
            .workTime(Duration.ofMillis(500))
            .consumerConfig("heartbeat.interval.ms", 100)
            .consumer(
                eachBatch(
                    (consumer, work, batch) -> {
                      Lines.append(owner, work.processNumber());
                      consumer.commitSync();
                      new Thread(() -> batch.forEach(work::process)).start();
                    }))
            .fault(Fault.kill().after(Duration.ofMillis(1500)))
            .run();
    assertVerdict(run, Verdict.LOST);
    assertThat(run.toString()).containsIgnoringCase("process " + Lines.of(owner).get(0));
  }

  @Test
  void aProducerThatGivesUpEarlyDoesNotPass() {
    Run run =
        Lab.shared()
            .experiment("producer")
            .records(100)
            .producer(
                (producer, feed) -> {
                  producer.send(feed.records().get(0)).get();
                  throw new IllegalStateException("gave up");
                })
            .run();
    assertFails(run, run::assertNoLoss);
    assertThat(run.toString()).contains("99", "never sent");
  }

  @Test
  void recordsAddedByAStepAreOwedBesideAProducersOwn() {
    Run run =
        loop(4)
            .producer(ProducerIT.ONE_BY_ONE)
            .consumerConfig("auto.offset.reset", "latest")
            .beforeStart(stage -> stage.commit(0, 0))
            .fault(Fault.terminate().afterRecords(4))
            .beforeRestart(
                stage -> {
                  stage.deleteGroup();
                  stage.addRecords(3);
                })
            .run();
    assertVerdict(run, Verdict.LOST);
    assertThat(run.lost().count()).as("%s", run).isEqualTo(3);
  }

  @Test
  void effectsOfAbortedRecordsAreNamed() {
    Run run =
        loop(2)
            .beforeStart(
                stage -> {
                  Properties settings = stage.lab().clientProperties();
                  settings.put("transactional.id", unique("writer"));
                  try (var producer = new KafkaProducer<String, String>(settings)) {
                    producer.initTransactions();
                    producer.beginTransaction();
                    producer.send(new ProducerRecord<>(stage.topic(), "void", "void")).get();
                    producer.abortTransaction();
                  }
                  stage.addRecords(1);
                })
            .run();
    assertThat(run.lost()).as("%s", run).hasToString("none");
    assertThat(run.toString()).contains("aborted");
  }

  @Test
  void aSecondTopicThatAProgramReadsIsNamed() {
    String payments = unique("payments");
    Run run =
        running(depot("twoTopics", folder.resolve("effects")).env("OTHER", payments), 3)
            .beforeStart(
                stage -> {
                  createTopic(stage, payments);
                  write(stage, new ProducerRecord<>(payments, "dropped", "dropped"));
                })
            .run();
    assertThat(run.toString()).contains(payments);
  }

  private static void write(Stage stage, ProducerRecord<String, String> record) throws Exception {
    try (var producer = new KafkaProducer<String, String>(stage.lab().clientProperties())) {
      producer.send(record).get();
    }
  }

  @Test
  void aHandlerThatReturnsAnUnfinishedFutureDoesNotPass() {
    Path effects = folder.resolve("effects");
    Program program = depot("future", effects).handler(Depot.class.getName() + "#storeLater");
    Run run = running(program, 6).fault(Fault.halt().afterRecords(4)).run();
    assertThat(Set.copyOf(Lines.of(effects))).hasSizeLessThan(6);
    assertVerdict(run, Verdict.LOST, Verdict.INCONCLUSIVE);
    assertFails(run, run::assertNoLoss);
  }

  @Test
  void aHandlerWhoseSendIsRejectedAtOnceDoesNotPass() {
    Program program =
        depot("forward", folder.resolve("effects"))
            .env("OTHER", "not a topic")
            .handler(Depot.class.getName() + "$Forwarder#forward");
    Run run = running(program, 2).run();
    assertThat(run.uncertain()).as("%s", run).hasToString("0-1");
    assertThat(run.toString()).contains("InvalidTopicException");
  }

  @Test
  void aHandlerThatLeavesASendUnansweredDoesNotPass() {
    String shipped = unique("shipped");
    Program program =
        depot("forward", folder.resolve("effects"))
            .env("OTHER", shipped)
            .handler(Depot.class.getName() + "$Forwarder#forward");
    Run run =
        running(program, 6)
            .beforeStart(stage -> createTopic(stage, shipped))
            .fault(Fault.halt().afterRecords(4))
            .run();
    assertThat(Lab.shared().read(shipped).stringColumn("key").asList()).doesNotContain("0");
    assertVerdict(run, Verdict.LOST, Verdict.INCONCLUSIVE);
    assertFails(run, run::assertNoLoss);
  }

  @Test
  void removingADeadStaticMemberIsDisclosedWithItsSwitch() {
    Run run =
        loop(3)
            .consumerConfig("group.protocol", "consumer")
            .consumerConfig("group.instance.id", "pod-0")
            .consumer(
                (consumer, work) -> {
                  try {
                    Loops.SAFE.run(consumer, work);
                  } catch (UnreleasedInstanceIdException swallowed) {
                    while (work.running()) {
                      consumer.poll(Loops.POLL);
                    }
                  }
                })
            .fault(Fault.kill().afterRecords(1))
            .run();
    if (run.verdict() != Verdict.STUCK) {
      assertThat(run.toString()).contains("removeDeadMembers(false)");
    }
  }

  @Test
  void aDeadLetterFromAnotherTopicAccountsForNothing() {
    String deadLetters = unique("dead");
    ProducerRecord<String, String> foreign = new ProducerRecord<>(deadLetters, "other", "other");
    foreign
        .headers()
        .add("kafka_dlt-original-topic", "invoices".getBytes(UTF_8))
        .add("kafka_dlt-original-partition", new byte[Integer.BYTES])
        .add("kafka_dlt-original-offset", new byte[Long.BYTES]);
    Run run =
        loop(3)
            .deadLetterTopics(deadLetters)
            .beforeStart(stage -> write(stage, foreign))
            .consumer(
                eachBatch(
                    (consumer, work, batch) -> {
                      for (var record : batch) {
                        if (record.offset() != 0) {
                          work.process(record);
                        }
                      }
                      consumer.commitSync();
                    }))
            .run();
    assertThat(run.skipped()).as("%s", run).hasToString("none");
    assertFates(run, "0", "none", "none");
  }
}
