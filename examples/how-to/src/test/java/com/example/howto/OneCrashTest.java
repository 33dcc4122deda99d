package com.example.howto;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Run;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OneCrashTest {
  @Test
  void aCommitBeforeTheWorkLosesTheRestOfTheBatch() {
    Run run =
        Lab.shared()
            .experiment("commit first")
            .records(10)
            .consumerConfig("enable.auto.commit", false)
            .consumer(
                (consumer, work) -> {
                  consumer.subscribe(List.of(work.topic()));
                  while (work.running()) {
                    var batch = consumer.poll(Duration.ofMillis(100));
                    consumer.commitSync();
                    batch.forEach(work::process);
                  }
                })
            .fault(Fault.halt().afterRecords(4))
            .run();

    assertThat(run.lost()).hasToString("4-9");
  }
}
