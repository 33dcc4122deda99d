package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.support.Ports;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command on a machine that has a company's proxy set. */
class HttpProxyIT {
  /** The POST names no record, so the lab's refusal shows that it arrived. */
  @ParameterizedTest
  @ValueSource(strings = {"http_proxy", "ALL_PROXY"})
  void aPostToTheLabPassesTheProxyBy(String variable) {
    String script = "curl -sS -X POST \"$OFFSETLAB_EFFECT?bypass=$no_proxy\" && sleep 60";
    Program poster =
        Program.command("sh", "-c", script)
            .env(variable, "http://127.0.0.1:" + Ports.free())
            .env("no_proxy", "")
            .env("NO_PROXY", ".example.com");
    Experiment experiment = Lab.shared().experiment("proxy").records(1).program(poster);
    assertThatThrownBy(experiment.timeLimit(Duration.ofSeconds(20))::run)
        .hasMessageContaining("OFFSETLAB_EFFECT got POST ?bypass=.example.com,127.0.0.1");
  }
}
