package io.offsetlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runnable jar in the surroundings of a CI container, and when it crashes. */
class SurroundingsIT {
  private record Ended(int status, String output) {}

  @TempDir Path temporary;
  private Path folder;
  private final ProcessBuilder builder = new ProcessBuilder();
  private final List<String> jvmOptions = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1"));

  @BeforeEach
  void makeTheFolder() throws IOException {
    folder = Files.createDirectory(temporary.resolve("Büro"));
  }

  private Ended check(String... args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(jvmOptions);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-jar", Path.of("target/offsetlab-check.jar").toAbsolutePath() + ""));
    command.addAll(List.of(args));
    Path printed = temporary.resolve("printed");
    builder.command(command).directory(folder.toFile()).redirectErrorStream(true);
    Process check = builder.redirectOutput(printed.toFile()).start();
    try {
      assertThat(check.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      check.destroy();
    }
    return new Ended(check.exitValue(), Files.readString(printed));
  }

  @Test
  void anAsciiLocaleSpoilsNoFolderArgumentOrVariable() throws Exception {
    builder.environment().putAll(Map.of("LC_ALL", "C", "GREETING", "grüß"));
    String odd = "ü \"a\" \\n 'b' #c\n\t@d";
    String script = "printf '[%s]' \"${PWD##*/}\" \"$GREETING\" \"$@\" >seen; exit 7";
    Ended ended = check("--json=süd.json", "--", "sh", "-c", script, "sh", odd, "", "@e");
    assertThat(ended.status()).as(ended.output()).isEqualTo(2);
    assertThat(folder.resolve("seen")).hasContent("[Büro][grüß][" + odd + "][][@e]");
    assertThat(folder.resolve("süd.json")).content().contains("status 7");
  }

  @Test
  void aLossUnderAnAsciiLocaleStillHasItsStatus() throws Exception {
    builder.environment().put("LC_ALL", "C");
    Files.writeString(folder.resolve("Getränke"), "tea\ncoffee\nmilk\n");
    Ended ended =
        check(
            "--topic=orders",
            "--records=Getränke",
            "--handler=" + Careless.class.getName() + "#store",
            "--budget=1s",
            "--",
            "java",
            "-Dgroup=${OFFSETLAB_GROUP}",
            "-cp",
            System.getProperty("java.class.path"),
            Careless.class.getName(),
            "jdbc:sqlite:" + folder.resolve("müsli.db"));
    assertThat(ended.output()).contains("1 record lost");
    assertThat(ended.status()).isEqualTo(1);
    assertThat(folder.resolve("müsli.db")).exists();
  }

  /** JDK 17 gives such a user "?" for a home. */
  @Test
  void aUserWithNoPasswdEntryGetsACacheUnderHomeOrElseInTheTemporaryFolder() throws Exception {
    Path scratch = Files.createDirectory(temporary.resolve("tmp"));
    jvmOptions.addAll(List.of("-Duser.home=?", "-Duser.name=?", "-Djava.io.tmpdir=" + scratch));
    builder.environment().put("XDG_CACHE_HOME", "relative");
    builder.environment().put("HOME", temporary.toString());
    assertThat(check("--help").status()).isZero();
    assertThat(temporary.resolve(".cache/offsetlab/check")).isNotEmptyDirectory();

    builder.environment().keySet().removeAll(List.of("HOME", "XDG_CACHE_HOME"));
    assertThat(check("--help").status()).isZero();
    assertThat(scratch.resolve("offsetlab.cache." + Files.getOwner(scratch).getName() + "/check"))
        .isNotEmptyDirectory();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aDamagedCacheIsAnErrorAndNoLoss() throws Exception {
    Path cache = temporary.resolve("cache");
    builder.environment().put("XDG_CACHE_HOME", cache.toString());
    check("--help");
    try (Stream<Path> files = Files.walk(cache)) {
      for (Path jar : files.filter(Files::isRegularFile).toList()) {
        Files.writeString(jar, "damaged");
      }
    }
    Ended ended = check("--help");
    assertThat(ended.status()).as(ended.output()).isEqualTo(2);
    assertThat(ended.output()).contains("NoClassDefFoundError", "delete " + cache);
  }

  @Test
  void aThreadThatDiesEndsTheCheckWithNoVerdict() throws Exception {
    Path driver = temporary.resolve("driver.jar");
    String type = FailingDriver.class.getName().replace('.', '/') + ".class";
    try (FileSystem jar = FileSystems.newFileSystem(driver, Map.of("create", true))) {
      Files.createDirectories(jar.getPath(type).getParent());
      Files.copy(Path.of("target/test-classes", type), jar.getPath(type));
      Files.writeString(
          Files.createDirectories(jar.getPath("META-INF/services")).resolve("java.sql.Driver"),
          FailingDriver.class.getName());
    }
    Ended ended =
        check(
            "--driver=" + driver,
            "--sink-jdbc=jdbc:sqlite:${OFFSETLAB_DIR}/shop.db",
            "--sink-query=select 1",
            "--",
            "true",
            "password=hunter2");
    assertThat(ended.status()).as(ended.output()).isEqualTo(2);
    assertThat(ended.output())
        .contains("in another thread", "no verdict")
        .doesNotContain("Starting Kafka", "hunter2");
  }
}
