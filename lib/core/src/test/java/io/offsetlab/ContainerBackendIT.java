package io.offsetlab;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.DockerClientFactory;

/** Runs wherever Docker answers, and is reported as skipped elsewhere. */
class ContainerBackendIT {
  static boolean dockerAnswers() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  @Test
  void withoutDockerTheMessageSaysWhatToDo() {
    assumeFalse(dockerAnswers());
    assertThatThrownBy(Lab.builder().backend(Lab.Backend.TESTCONTAINERS)::start).isInstanceOf(LabException.class).hasMessageContainingAll("needs Docker", "OFFSETLAB_BACKEND");
  }

  @Nested
  @EnabledIf("io.offsetlab.ContainerBackendIT#dockerAnswers")
  class OneBroker extends BackendContract {
    @Override
    Lab open() {
      return Lab.builder().backend(Lab.Backend.TESTCONTAINERS).start();
    }

    @Override
    boolean breaksBrokers() {
      return true;
    }

    @Override
    boolean breaksTheNetwork() {
      return false;
    }
  }

  @Nested
  @EnabledIf("io.offsetlab.ContainerBackendIT#dockerAnswers")
  class ThreeBrokers extends OneBroker {
    @Override
    Lab open() {
      return Lab.builder().backend(Lab.Backend.TESTCONTAINERS).brokers(3).start();
    }
  }
}
