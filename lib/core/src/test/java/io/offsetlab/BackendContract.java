package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every back end must do. A fault that it cannot make, it must refuse by name. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BackendContract {
  Lab lab;

  abstract Lab open();

  abstract boolean breaksBrokers();

  abstract boolean breaksTheNetwork();

  @BeforeAll
  void openLab() {
    lab = open();
  }

  @AfterAll
  void closeLab() {
    if (lab != null) {
      lab.close();
    }
  }

  @Test
  void aCrashIsAccountedFor() {
    Run run = Loops.base(lab).fault(Fault.halt().afterRecords(14)).run();
    assertFates(run, "none", "10-13", "none");
    assertThat(run.atFault().committed(0)).hasValue(10);
    assertThat(run.commits().longColumn("committed").asList()).containsExactly(10L, 20L);
    assertThat(lab.offsets(run.group()).longColumn("lag").asList()).containsExactly(0L);
  }

  @Test
  void aProducersRecordsAreReadBack() {
    Run run =
        lab.experiment("send").records(10).partitions(2).producer(ProducerIT.ONE_BY_ONE).run();
    assertThat(run.verdict()).isEqualTo(Verdict.CLEAN);
    assertThat(lab.read(run.topic()).stringColumn("value").asList())
        .containsExactly("0", "2", "4", "6", "8", "1", "3", "5", "7", "9");
  }

  @Test
  void aBrokerIsBrokenAndMendedOrThatIsRefused() {
    if (!breaksBrokers()) {
      assertThatThrownBy(lab.broker(1)::kill).hasMessageContaining("cannot kill a broker");
      assertThatThrownBy(lab.broker(1)::pause).hasMessageContaining("cannot pause a broker");
      assertThatThrownBy(lab.broker(1)::restart).hasMessageContaining("cannot restart a broker");
      return;
    }
    String topic = Loops.base(lab).run().topic();
    String address = lab.bootstrapServers();
    lab.broker(1).pause();
    lab.broker(1).resume();
    lab.broker(1).kill();
    lab.broker(1).restart();
    assertThat(lab.bootstrapServers()).isEqualTo(address);
    assertThat(lab.read(topic).rowCount()).isEqualTo(20);
    lab.broker(1).pause();
    assertThat(Loops.base(lab).run().verdict())
        .as("the next experiment mends the lab")
        .isEqualTo(Verdict.CLEAN);
  }

  @Test
  void aNetworkFaultIsMadeOrRefused() {
    Experiment dropped =
        lab.experiment("send")
            .records(5)
            .producerConfig("acks", 0)
            .producer(ProducerIT.ONE_BY_ONE)
            .fault(Fault.dropRequest().atRequest(2));
    if (breaksTheNetwork()) {
      assertThat(dropped.run().lost()).hasToString("1");
    } else {
      assertThatThrownBy(dropped::run)
          .hasMessageContaining("cannot make the network fault \"request dropped at request 2\"");
    }
  }
}
