package io.offsetlab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The ./lab script, in a checkout in a folder named Büro and with no locale set. To be quick, its
 * Maven only copies the runnable jar that "mvn -Pall install" has built.
 */
class LabScriptIT {
  private static final String BUILDING = "lab: building";

  /** Stops where Miniconda's conda-anaconda-tos does: before a command that has the defaults. */
  private static final String TERMS_PLUGIN =
      """
      from conda import CondaError, plugins
      from conda.base.context import context

      def ask(command: str) -> None:
          if "defaults" in context.channels:
              raise CondaError("Terms of Service have not been accepted")

      @plugins.hookimpl
      def conda_pre_commands() -> list[plugins.CondaPreCommand]:
          return [plugins.CondaPreCommand("terms", ask, {"create", "env_create"})]
      """;

  @TempDir Path home;
  private Path checkout;
  private Path tools;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void makeACheckout() {
    checkout = home.resolve("Büro");
    for (String source : List.of("pom.xml", "lib/A.java", "tools/check/B.java")) {
      write(checkout.resolve(source), "");
    }
    Shell.run(Shell.CHECKOUT, "cp", "-R", "lab", "binder", checkout.toString()).succeeded();
    Path environment = home.resolve("env");
    script(environment.resolve("lib/jvm/bin/java"), "exec '" + Jvm.executable() + "' \"$@\"");
    script(
        environment.resolve("bin/mvn"),
        "mkdir -p tools/check/target/quick && cp \"$JAR\" tools/check/target/quick");
    tools = Folders.create(home.resolve("bin"));
    variables.put("JAR", Shell.CHECKOUT + "/tools/check/target/offsetlab-check.jar");
    variables.put("OFFSETLAB_ENV", environment.toString());
    variables.put("HOME", home.toString());
    variables.put("PATH", tools + ":/usr/bin:/bin");
  }

  private static void write(Path file, String text) {
    Folders.create(file.getParent());
    Folders.write(file, text);
  }

  private static void script(Path file, String line) {
    write(file, "#!/bin/sh\n" + line + "\n");
    file.toFile().setExecutable(true);
  }

  private Shell.Outcome lab(String... args) {
    List<String> command = new ArrayList<>(List.of(args));
    command.add(0, "./lab");
    ProcessBuilder builder = new ProcessBuilder("env").directory(checkout.toFile());
    // As arguments of env, since Shell.run takes the JVM's variables out of the environment.
    builder.command().add("-i");
    variables.forEach((name, value) -> builder.command().add(name + "=" + value));
    builder.command().addAll(command);
    return Shell.run(builder);
  }

  private String assertIsAnError(Shell.Outcome outcome) {
    assertThat(outcome.status()).as(outcome.output()).isEqualTo(2);
    return outcome.output();
  }

  @Test
  void checkStartsAndKeepsItsArguments() {
    assertThat(assertIsAnError(lab("check", "--für"))).contains("Unknown option: '--für'");
  }

  @Test
  void onlyAChangedSourceCausesARebuild() {
    assertThat(lab("check", "--help").output()).contains(BUILDING);
    write(checkout.resolve("lib/.ipynb_checkpoints/A-checkpoint.java"), "");
    write(checkout.resolve("tools/check/.ipynb_checkpoints/Untitled-checkpoint.ipynb"), "");
    write(checkout.resolve("tools/check/Untitled.ipynb"), "");
    assertThat(lab("check", "--help").output()).doesNotContain(BUILDING);
    write(checkout.resolve("lib/A.java"), "changed");
    assertThat(lab("check", "--help").output()).contains(BUILDING);
  }

  @Test
  void aJvmThatCannotStartIsNoLoss() {
    variables.put("JAVA_TOOL_OPTIONS", "-Xmx1k");
    assertThat(assertIsAnError(lab("check", "--help"))).contains("heap", "Java could not start");
  }

  @Test
  void aFailingStepIsNoLoss() {
    write(checkout.resolve(".lab"), "a file in the folder's place");
    assertThat(assertIsAnError(lab("check", "--help"))).contains("mkdir");
  }

  @Test
  void aMissingHomeIsNamed() {
    variables.keySet().removeAll(List.of("HOME", "OFFSETLAB_ENV"));
    assertThat(assertIsAnError(lab("check", "--help"))).contains("Set HOME");
  }

  /** Both channels are on loopback, and empty, so the tool fails for want of a package. */
  @ParameterizedTest
  @ValueSource(strings = {"conda", "micromamba"})
  void onlyCondaForgeIsAskedAndTheToolsOwnErrorIsShown(String tool) throws IOException {
    assumeTrue(Shell.onPath(tool).isPresent(), "needs " + tool);
    script(tools.resolve(tool), "exec '" + Shell.onPath(tool).orElseThrow() + "' \"$@\"");
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer channels = emptyChannels(asked);
    String address = "http://127.0.0.1:" + channels.getAddress().getPort();
    write(
        home.resolve(".condarc"),
        """
        channels: [defaults]
        default_channels: [%1$s/main]
        channel_alias: %1$s
        pkgs_dirs: [%2$s/packages]
        """
            .formatted(address, home));
    write(home.resolve("plugin/terms.py"), TERMS_PLUGIN);
    write(home.resolve("plugin/terms-1.dist-info/METADATA"), "Name: terms\nVersion: 1\n");
    write(home.resolve("plugin/terms-1.dist-info/entry_points.txt"), "[conda]\nterms = terms\n");
    variables.put("PYTHONPATH", home + "/plugin");
    variables.remove("OFFSETLAB_ENV");
    try {
      assertThat(assertIsAnError(lab("setup")))
          .contains("ijava")
          .doesNotContain("Terms of Service", "Check the network");
      assertThat(asked).isNotEmpty().allMatch(path -> path.startsWith("/conda-forge/"));
    } finally {
      channels.stop(0);
    }
  }

  private static HttpServer emptyChannels(List<String> asked) throws IOException {
    HttpServer server = HttpServer.create(Ports.loopback(0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getPath();
            asked.add(path);
            boolean isIndex = path.endsWith("/repodata.json");
            exchange.sendResponseHeaders(isIndex ? 200 : 404, isIndex ? 0 : -1);
            if (isIndex) {
              exchange.getResponseBody().write("{\"packages\": {}}".getBytes(UTF_8));
            }
          }
        });
    server.start();
    return server;
  }
}
