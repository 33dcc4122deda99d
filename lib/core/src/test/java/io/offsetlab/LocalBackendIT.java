package io.offsetlab;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class LocalBackendIT extends BackendContract {
  @Override
  Lab open() {
    return Lab.builder().backend(Lab.Backend.LOCAL).brokers(3).start();
  }

  @Override
  boolean breaksBrokers() {
    return true;
  }

  @Override
  boolean breaksTheNetwork() {
    return true;
  }
}
