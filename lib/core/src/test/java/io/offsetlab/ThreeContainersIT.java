package io.offsetlab;

import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("io.offsetlab.NoDockerIT#dockerAnswers")
class ThreeContainersIT extends ContainerBackendIT {
  @Override
  Lab open() {
    return Lab.builder().backend(Lab.Backend.TESTCONTAINERS).brokers(3).start();
  }
}
