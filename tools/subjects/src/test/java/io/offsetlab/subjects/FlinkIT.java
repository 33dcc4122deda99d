package io.offsetlab.subjects;

import static io.offsetlab.subjects.Subjects.MAILED;
import static io.offsetlab.subjects.Subjects.assertFates;
import static io.offsetlab.subjects.Subjects.built;
import static io.offsetlab.subjects.Subjects.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.Experiment;
import io.offsetlab.Fault;
import io.offsetlab.Run;
import io.offsetlab.Sink;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Flink job, which goes on from its checkpoint and not from the group's commit. */
@Tag("soak")
class FlinkIT {
  private static Experiment job(String... arguments) {
    return running(built("flink-job").args(arguments).handler("com.example.flink.Mailer#mail"));
  }

  @Test
  void exactlyOnceCoversItsStateAndItsTransactionalSink() {
    Run run =
        job()
            .sink(Sink.topic("tallied"))
            .fault(Fault.stall(Duration.ofSeconds(1)).beforeRecord(5))
            .fault(Fault.kill().beforeRecord(9).afterNextCommit(Duration.ofSeconds(2)))
            .run()
            .assertNoLoss();
    assertFates(run, "none", "none");
  }

  @Test
  void aCheckpointPassesMailsThatWereHandedOff() {
    Run run =
        job("--hand-off")
            .sink(MAILED)
            .fault(Fault.kill().beforeRecord(8).afterNextCommit(Duration.ofSeconds(5)))
            .run();
    assertFates(run, "7-19", "none");
  }

  @Test
  void eachPointOfASweepStartsWithNoCheckpoint() {
    job().sink(MAILED).sweep(Fault.kill(), 5, 6).assertNoLoss();
  }

  @Test
  void anExplorationTellsTheTwoApart() {
    job().sink(MAILED).explore().assertNoLoss();
    assertThat(job("--hand-off").sink(MAILED).explore().toString())
        .contains("Its checkpoint passes records");
  }
}
