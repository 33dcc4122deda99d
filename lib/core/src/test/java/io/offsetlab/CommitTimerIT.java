package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** startOnCommitTimer gives the same commits however late the first batch comes. */
class CommitTimerIT {
  /** Kafka starts the timer before it calls the listener, so the first batch is 0.7 s late. */
  private static final ConsumerLoop SLOW_START =
      (consumer, work) -> {
        consumer.subscribe(
            List.of(work.topic()),
            new ConsumerRebalanceListener() {
              @Override
              public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

              @Override
              public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                try {
                  Thread.sleep(work.processNumber() == 1 ? 700 : 0);
                } catch (InterruptedException e) {
                  throw new IllegalStateException(e);
                }
              }
            });
        while (work.running()) {
          consumer.poll(Duration.ofSeconds(30)).forEach(work::process);
        }
      };

  private static Experiment base() {
    return SmallRuns.loop(4)
        .consumerConfig("enable.auto.commit", true)
        .consumerConfig("auto.commit.interval.ms", 1190)
        .consumerConfig("max.poll.records", 1)
        .startOnCommitTimer(true);
  }

  /** The polls come at 0.6 and 1.2 s. After a slow start alone, the first of them would commit. */
  @Test
  void aSlowStartDoesNotMoveTheCommit() {
    Run run =
        base()
            .workTime(Duration.ofMillis(600))
            .consumer(SLOW_START)
            .fault(Fault.halt().afterRecords(3))
            .run();
    assertThat(run.atFault().committed(0)).as("%s", run.commits()).hasValue(2);
    assertFates(run, "none", "2", "none");
    assertThat(run.toString()).contains("held back until the auto-commit timer fired");
  }

  @Test
  void theHeldBatchIsNotCommittedUnderTheNewProtocol() {
    Run run =
        base()
            .partitions(2)
            .consumerConfig("group.protocol", "consumer")
            .consumer(Loops.PLAIN)
            .run();
    assertThat(run.commits().longColumn("committed").asList()).startsWith(0L).endsWith(2L, 2L);
    assertThat(run.verdict()).as("%s", run).isEqualTo(Verdict.CLEAN);
  }

  @Test
  void aBatchThatTheLoopHasSoughtPastIsNotDelivered() {
    Run run =
        base()
            .consumerConfig("auto.commit.interval.ms", 300)
            .consumer(
                (consumer, work) -> {
                  TopicPartition partition = new TopicPartition(work.topic(), 0);
                  consumer.assign(List.of(partition));
                  // It returns early, with nothing, once the first batch is held.
                  consumer.poll(Duration.ofSeconds(30)).forEach(work::process);
                  consumer.seek(partition, 2);
                  while (work.running()) {
                    consumer.poll(Loops.POLL).forEach(work::process);
                  }
                })
            .run();
    assertThat(run.processed()).hasToString("2-3");
  }

  @Test
  void nothingIsHeldWithAutoCommitOff() {
    Run run = base().consumerConfig("enable.auto.commit", false).run();
    assertThat(run.commits().longColumn("committed").asList()).containsExactly(1L, 2L, 3L, 4L);
    assertThat(run.toString()).doesNotContain("held back");
  }
}
