package io.offsetlab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsetlab.internal.support.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The how-to's project, outside the checkout, against the installed artifacts. Run it through "mvn
 * -Pall install".
 */
@Tag("soak")
class HowToIT {
  /**
   * JDK 17 gets Spring Boot 3, which manages a 3.x kafka-clients, and JDK 25 gets Spring Boot 4. An
   * exploration takes a minute or more, so only the loop is explored, and only with the older
   * client.
   */
  @ParameterizedTest(name = "JDK {0}, Spring Boot {1}")
  @CsvSource({"17, 3.5.16, *Test, 3", "25, 4.2.0, LoggingTest, 1"})
  void itsTestsPass(int jdk, String springBoot, String tests, int count, @TempDir Path project)
      throws IOException {
    Optional<Path> javaHome =
        Stream.concat(
                Stream.of(Path.of(System.getProperty("java.home"))),
                Folders.list(Path.of("/usr/lib/jvm")).stream())
            .filter(
                home ->
                    Folders.readIfPresent(home.resolve("release"))
                        .contains("JAVA_VERSION=\"" + jdk + "."))
            .findFirst();
    assumeTrue(javaHome.isPresent(), "needs a JDK " + jdk);
    Shell.run(
            Shell.CHECKOUT.resolve("examples/how-to"),
            "cp",
            "-R",
            "pom.xml",
            "src",
            project.toString())
        .succeeded();
    Files.writeString(
        project.resolve("pom.xml"),
        Files.readString(project.resolve("pom.xml")).replace("3.5.16", springBoot));

    ProcessBuilder maven =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--no-transfer-progress",
            "verify",
            "-Dtest=" + tests,
            "-DexcludedGroups=slow",
            "-Dorders.jar="
                + Shell.CHECKOUT.resolve("examples/orders-service/target/orders-service.jar"));
    maven.directory(project.toFile()).environment().put("JAVA_HOME", javaHome.get().toString());
    assertThat(Shell.run(maven).succeeded())
        .contains(
            "Tests run: " + count + ", Failures: 0, Errors: 0, Skipped: 0",
            "Running com.example.howto.OrdersServiceIT")
        .doesNotContain("SLF4J");
  }
}
