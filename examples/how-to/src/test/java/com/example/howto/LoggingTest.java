package com.example.howto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.slf4j.spi.SLF4JServiceProvider;

class LoggingTest {
  @Test
  void theLabBringsNoLoggingBackendOfItsOwn() {
    assertThat(ServiceLoader.load(SLF4JServiceProvider.class))
        .singleElement()
        .asString()
        .contains("logback");
  }
}
