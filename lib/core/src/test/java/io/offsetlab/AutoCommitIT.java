package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The three rows that notebook 01 is about. -Drepeat=10 runs each ten times. */
@Tag("soak")
class AutoCommitIT {
  static IntStream repeats() {
    return IntStream.rangeClosed(1, Integer.getInteger("repeat", 1));
  }

  @AfterAll
  static void freeTheBrokers() {
    Lab.shared(3).close();
  }

  private static Experiment base(int interval) {
    return Lab.shared(3)
        .experiment("auto-commit")
        .records(3000)
        .workTime(Duration.ofMillis(200))
        .consumerConfig("max.poll.records", 10)
        .consumerConfig("auto.commit.interval.ms", interval)
        .startOnCommitTimer(true);
  }

  private static void assertTenRepeat(Run run) {
    assertThat(run.atFault().processed()).isEqualTo(40);
    assertThat(run.atFault().committed(0)).as("%s", run.commits()).hasValue(30);
    assertThat(run.atFault().lag()).isEqualTo(2970);
    assertFates(run, "none", "30-39", "none");
  }

  @ParameterizedTest
  @MethodSource("repeats")
  void synchronousLoopAtFiveSeconds(int repeat) {
    assertTenRepeat(base(5000).consumer(Loops.PLAIN).fault(Fault.halt().afterRecords(40)).run());
  }

  @ParameterizedTest
  @MethodSource("repeats")
  void synchronousLoopAtOneSecond(int repeat) {
    assertTenRepeat(base(1000).consumer(Loops.PLAIN).fault(Fault.halt().afterRecords(40)).run());
  }

  @ParameterizedTest
  @MethodSource("repeats")
  void handOff(int repeat) {
    Run run = base(5000).consumer(Loops.HAND_OFF).fault(Fault.halt().afterRecords(34)).run();
    assertThat(run.atFault().committed(0)).hasValue(3000);
    assertThat(run.atFault().lag()).isZero();
    assertFates(run, "34-2999", "none", "none");
    assertThat(run.toString())
        .contains("Process 1 committed 3000", "(auto-commit in poll())", "was halted");
  }
}
