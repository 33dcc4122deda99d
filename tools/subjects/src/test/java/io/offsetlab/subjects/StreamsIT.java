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
import io.offsetlab.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kafka Streams, unchanged. A fixed group shows that its topics and state start empty in each run.
 */
@Tag("soak")
class StreamsIT {
  private static Experiment tally(String... arguments) {
    return running(
            built("streams-app").args(arguments).handler("com.example.streams.TallyApp#mail"))
        .group("tally");
  }

  private static Run killedAtACommit(String guarantee, String protocol) {
    return tally("processing.guarantee=" + guarantee, "group.protocol=" + protocol)
        .sink(Sink.topic("tallied"))
        .fault(Fault.kill().atCommit(1))
        .run()
        .assertNoLoss();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "streams"})
  void exactlyOnceCoversItsOutput(String protocol) {
    assertFates(killedAtACommit("exactly_once_v2", protocol), "none", "none");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "streams"})
  void atLeastOnceCountsTwice(String protocol) {
    Run run = killedAtACommit("at_least_once", protocol);
    assertThat(run.verdict()).as("%s", run).isEqualTo(Verdict.DUPLICATED);
  }

  @Test
  void aCommitPassesMailsThatWereHandedOff() {
    Run run =
        tally("--hand-off")
            .sink(MAILED)
            .fault(Fault.kill().beforeRecord(1).afterNextCommit(Duration.ofSeconds(30)))
            .run();
    assertThat(run.lost().offsets(0)).as("%s", run).startsWith(0L);
  }

  @Test
  void anExplorationTellsTheTwoApart() {
    tally().sink(MAILED).explore().assertNoLoss();
    assertThat(tally("--hand-off").sink(MAILED).explore().failures()).isNotEmpty();
  }
}
