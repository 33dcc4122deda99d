package io.offsetlab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsetlab.internal.support.Folders;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What would be published, and projects that use it. Run it through "mvn -Pall install". */
class ArtifactsIT {
  private static final String TEST = "com.example.howto.OneCrashTest";

  private static List<Path> files(Path tree) throws IOException {
    try (Stream<Path> all = Files.walk(tree)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private static FileSystem open(String jar) throws IOException {
    return FileSystems.newFileSystem(Shell.CHECKOUT.resolve(jar + ".jar"));
  }

  @ParameterizedTest
  @CsvSource({
    "lib/core/target/offsetlab-0.1.0, io/offsetlab/Lab.java, io/offsetlab/Lab.html",
    "lib/agent/target/offsetlab-agent-0.1.0, io/offsetlab/internal/agent/Agent.java, index.html",
    "lib/kafka/target/offsetlab-kafka-0.1.0, META-INF/THIRD-PARTY.txt, META-INF/THIRD-PARTY.txt"
  })
  void aJarHasItsLicenceSourcesAndJavadoc(String jar, String source, String page)
      throws IOException {
    try (FileSystem classes = open(jar);
        FileSystem sources = open(jar + "-sources");
        FileSystem javadoc = open(jar + "-javadoc")) {
      assertThat(classes.getPath("META-INF/LICENSE"))
          .hasSameBinaryContentAs(Shell.CHECKOUT.resolve("LICENSE"));
      assertThat(sources.getPath(source)).exists();
      assertThat(javadoc.getPath(page)).exists();
    }
  }

  @ParameterizedTest
  @CsvSource({"lib/kafka/target/offsetlab-kafka-0.1.0", "tools/check/target/offsetlab-check"})
  void everyBundledJarIsListedAndHasItsNoticesBesideIt(String name) throws IOException {
    try (FileSystem outer = open(name)) {
      String listed = Files.readString(outer.getPath("META-INF/THIRD-PARTY.txt")).replace(':', '-');
      List<Path> bundled =
          files(outer.getPath("/")).stream()
              .filter(file -> file.toString().matches(".*/(?!offsetlab)[^/]*\\.jar"))
              .toList();
      assertThat(bundled).hasSizeGreaterThan(10);
      for (Path jar : bundled) {
        String artifact = jar.getFileName().toString().replaceFirst("\\.jar$", "");
        assertThat(listed).contains(artifact);
        try (FileSystem inner = FileSystems.newFileSystem(jar)) {
          for (Path file : files(inner.getPath("/"))) {
            if (file.toString().matches("(?i).*(licen[sc]e|notice|copying).*(?<!\\.class)")) {
              assertThat(outer.getPath("META-INF/third-party/" + artifact + "-jar" + file))
                  .hasBinaryContent(Files.readAllBytes(file));
            }
          }
        }
      }
    }
  }

  @Test
  void theAgentHasTheNoticesOfWhatItShades() throws IOException {
    try (FileSystem agent = open("lib/agent/target/offsetlab-agent-0.1.0")) {
      assertThat(agent.getPath("META-INF/THIRD-PARTY.txt")).content().contains("byte-buddy");
      assertThat(files(agent.getPath("META-INF/third-party")))
          .map(file -> file.getFileName().toString())
          .contains("LICENSE", "NOTICE", "ASM");
    }
  }

  @Tag("soak")
  @ParameterizedTest
  @CsvSource({
    "mvn --batch-mode --quiet test -Dtest=, target/surefire-reports",
    "gradle --no-daemon --quiet test --tests=, build/test-results/test"
  })
  void aProjectOutsideTheCheckoutRunsAnExperiment(
      String command, String reports, @TempDir Path project) {
    String[] words = (command + TEST).split(" ");
    assumeTrue(Shell.onPath(words[0]).isPresent(), "needs " + words[0]);
    for (String part : List.of("pom.xml", "build.gradle", "settings.gradle", "src")) {
      Shell.run(project, "cp", "-R", Shell.CHECKOUT + "/examples/how-to/" + part, ".").succeeded();
    }
    ProcessBuilder build = new ProcessBuilder(words).directory(project.toFile());
    // ./lab names the system's trust store there.
    build.environment().put("GRADLE_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", ""));
    Shell.run(build).succeeded();
    assertThat(Folders.readIfPresent(project.resolve(reports + "/TEST-" + TEST + ".xml")))
        .contains("tests=\"1\"", "skipped=\"0\"", "failures=\"0\"", "errors=\"0\"");
  }
}
