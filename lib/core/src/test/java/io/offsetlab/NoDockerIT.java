package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.testcontainers.DockerClientFactory;

@DisabledIf("dockerAnswers")
class NoDockerIT {
  static boolean dockerAnswers() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  @Test
  void choosingTestcontainersSaysWhatToDo() {
    assertThatThrownBy(Lab.builder().backend(Lab.Backend.TESTCONTAINERS)::start)
        .isInstanceOf(LabException.class)
        .hasMessageContainingAll("needs Docker", "OFFSETLAB_BACKEND");
  }
}
