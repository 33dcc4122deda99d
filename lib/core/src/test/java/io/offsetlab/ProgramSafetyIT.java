package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static io.offsetlab.SmallRuns.assertVerdict;
import static io.offsetlab.SmallRuns.depot;
import static io.offsetlab.SmallRuns.running;
import static io.offsetlab.SmallRuns.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.support.Jvm;
import io.offsetlab.programs.EagerAgent;
import io.offsetlab.programs.Greeter;
import io.offsetlab.programs.Lines;
import io.offsetlab.programs.Shop;
import io.offsetlab.programs.Starter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program never reaches its own brokers, and is run as it was written or else refused. */
class ProgramSafetyIT {
  private static final Path CLIENTS = Jvm.origin(KafkaConsumer.class).orElseThrow();
  private static final Path OLD_CLIENTS =
      Path.of("target/other-clients/kafka-clients-2.2.2.jar").toAbsolutePath();

  @TempDir Path folder;

  private static Program shop(Class<?> main, Path kafkaClients) {
    List<Path> classpath =
        List.of(
            Jvm.origin(Shop.class).orElseThrow(),
            kafkaClients,
            Jvm.origin(org.slf4j.Logger.class).orElseThrow());
    return Program.main(main.getName(), Jvm.classpath(classpath))
        .args("record")
        .handler(Shop.class.getName() + "$Handlers#record");
  }

  private static Program shop() {
    return shop(Shop.class, CLIENTS);
  }

  private static Experiment with(Program shop) {
    return running(shop, 3).topic("shop").group("shop").timeLimit(Duration.ofSeconds(20));
  }

  /** Runs a shop whose own address is a socket that must stay untouched. Empty if it is refused. */
  private static Optional<Run> runAwayFromProduction(Program shop) throws IOException {
    try (ServerSocket production = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      Optional<Run> run;
      try {
        run =
            Optional.of(with(shop.env("BROKERS", "127.0.0.1:" + production.getLocalPort())).run());
      } catch (LabException refused) {
        run = Optional.empty();
      }
      production.setSoTimeout(1);
      assertThatThrownBy(() -> production.accept().close(), "a connection to its own address")
          .isInstanceOf(SocketTimeoutException.class);
      return run;
    }
  }

  @Test
  void aProgramWhoseOwnAgentLoadsKafkaFirstIsRedirectedOrRefused() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", EagerAgent.class.getName());
    Path agent = folder.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(agent), manifest).close();
    runAwayFromProduction(shop(Greeter.class, CLIENTS).jvmOptions("-javaagent:" + agent))
        .ifPresent(run -> assertVerdict(run, Verdict.CLEAN));
  }

  @Test
  void aClientTooOldToRedirectIsRefusedBeforeItConnects() throws IOException {
    assertThat(OLD_CLIENTS).exists();
    assertThat(runAwayFromProduction(shop(Greeter.class, OLD_CLIENTS))).isEmpty();
  }

  @Test
  void aSecondGroupOnTheTopicIsNamedAndTheFirstIsJudged() {
    String audit = unique("audit");
    Path effects = folder.resolve("effects");
    Run run = running(depot("twoGroups", effects).env("OTHER", audit), 3).run();
    assertThat(Lines.of(effects)).containsExactly("0", "1", "2");
    assertFates(run, "none", "none", "none");
    assertThat(run.processed()).hasToString("0-2");
    assertThat(run.toString()).contains(audit);
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void theOutputTopicIsRefusedAsAProgramsSink() {
    assertThatThrownBy(with(shop()).sink(Sink.outputTopic())::run)
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aProgramMayChooseItsGarbageCollector() {
    assertVerdict(with(shop().jvmOptions("-XX:+UseG1GC")).run(), Verdict.CLEAN);
  }

  @Test
  void theDefaultsOfAProgramsPropertiesHold() {
    Path effects = folder.resolve("effects");
    Run run = running(depot("defaults", effects), 1).run();
    assertThat(Lines.of(effects)).containsExactly("batch: 3", "0");
    assertVerdict(run, Verdict.CLEAN);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-Duser.language=tr -Duser.country=TR"})
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLabStartsWhateverOptionsItsJvmsInherit(String options) throws Exception {
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(
                Jvm.executable(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Starter.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("JAVA_TOOL_OPTIONS", options);
    Process starter = builder.start();
    try {
      int status = starter.waitFor();
      assertThat(status).as("%s", new String(Files.readAllBytes(output), UTF_8)).isZero();
    } finally {
      starter.destroyForcibly();
    }
  }
}
