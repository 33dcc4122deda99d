package io.offsetlab;

import org.junit.jupiter.api.condition.EnabledIf;

/** Runs wherever Docker answers, and is reported as skipped elsewhere. */
@EnabledIf("io.offsetlab.NoDockerIT#dockerAnswers")
class ContainerBackendIT extends BackendContract {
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
