package io.offsetlab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * From the last commit, as someone who is not root: a fresh clone, and then a replay of Binder's
 * build.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
@Tag("soak")
class NewcomerIT {
  /** The main packages of repo2docker's base for Python 3.13, as of August 2026. */
  private static final String BINDERS_BASE =
      "python=3.13 nodejs=20 pip ipywidgets=8 jupyter-resource-usage=1 jupyterhub-singleuser=5"
          + " jupyterlab=4.4 notebook=7.4";

  @TempDir static Path folder;

  private static Stranger stranger;

  @BeforeAll
  static void meetAStranger() {
    assumeTrue(
        Stranger.canGoOffline() && Shell.onPath("micromamba").isPresent(),
        "needs micromamba, and the right to make a network namespace");
    stranger = new Stranger(folder.resolve("home"));
    Folders.create(stranger.home());
    stranger.own(folder);
  }

  @Test
  void aFreshCloneRunsThenStartsOfflineAndRebuildsWhenChanged() throws IOException {
    Path clone = stranger.cloneTo(stranger.home().resolve("my labs/offset lab"));
    assertThat(Shell.run(stranger.command(clone, "./lab", "run", "01")).succeeded())
        .contains("hand-off to a worker: LOST. 2,966 records lost", "1 passed");
    assertThat(Shell.run(stranger.command(clone, "git", "status", "--porcelain")).succeeded())
        .isEmpty();

    String classpath =
        Shell.run(Stranger.offline(stranger.command(clone, "./lab", "classpath"))).succeeded();
    assertThat(classpath.split(File.pathSeparator))
        .allMatch(entry -> Path.of(entry).isAbsolute() && Files.isRegularFile(Path.of(entry)));
    try (Jupyter again =
        new Jupyter(
            Stranger.offline(stranger.command(clone, "./lab", "--no-browser")),
            folder.resolve("second.log"))) {
      assertThat(again.process.isAlive()).isTrue();
      assertThat(folder.resolve("second.log")).content().doesNotContain("lab: ");
    }

    Path source = clone.resolve("lib/core/src/main/java/io/offsetlab/Lesson.java");
    // JupyterLab makes this copy when it opens a file.
    Path checkpoints = Files.createDirectory(source.resolveSibling(".ipynb_checkpoints"));
    Files.copy(source, checkpoints.resolve("Lesson-checkpoint.java"));
    Files.writeString(
        source, Files.readString(source).replace("Not answered yet", "Edited by a reader"));
    Shell.run(Stranger.offline(stranger.command(clone, "./lab", "setup"))).succeeded();
    try (JarFile jar = new JarFile(classpath.split(File.pathSeparator)[0])) {
      assertThat(
              new String(
                  jar.getInputStream(jar.getEntry("io/offsetlab/Lesson.class")).readAllBytes(),
                  UTF_8))
          .contains("Edited by a reader");
    }
  }

  /** -Dbinder.notebooks='.*' visits them all. */
  @Test
  void binderBuildsAndThenRunsOfflineOnOneCoreWithinItsMemory() throws IOException {
    Path home = stranger.cloneTo(folder.resolve("jovyan"));
    Path prefix = buildTheEnvironmentAsRepo2dockerDoes(home);
    Shell.run(BinderSession.inImage(home, prefix, "binder/postBuild")).succeeded();

    String chosen = System.getProperty("binder.notebooks", "0[01]") + "-.*\\.ipynb";
    List<String> notebooks =
        Folders.list(home.resolve("notebooks")).stream()
            .map(file -> file.getFileName().toString())
            .filter(name -> name.matches(chosen))
            .toList();
    List<String> visit =
        new ArrayList<>(
            List.of(
                "taskset",
                "--cpu-list",
                firstCore(),
                Jvm.executable(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
    visit.addAll(List.of(BinderSession.class.getName(), home.toString(), prefix.toString()));
    visit.addAll(notebooks);
    Shell.Outcome outcome = Shell.run(Stranger.offline(new ProcessBuilder(visit)));
    System.out.println(outcome.output());
    List<MatchResult> peaks =
        Pattern.compile("peak (\\d+) MB, (\\d+) MB")
            .matcher(outcome.succeeded())
            .results()
            .toList();
    assertThat(peaks)
        .hasSameSizeAs(notebooks)
        .allSatisfy(
            peak -> {
              assertThat(Integer.parseInt(peak.group(1))).isBetween(200, 1500);
              assertThat(Integer.parseInt(peak.group(2))).isLessThan(2000);
            });
  }

  /** It has mamba update an environment that already holds an older JupyterLab. */
  private static Path buildTheEnvironmentAsRepo2dockerDoes(Path home) {
    Path conda = folder.resolve("conda");
    Path prefix = conda.resolve("envs/notebook");
    String script =
        """
        export MAMBA_ROOT_PREFIX=$1 MAMBA_SSL_VERIFY=${SSL_CERT_FILE:-true}
        micromamba install --yes --name base --channel conda-forge mamba=2.9.0
        echo 'channels: [conda-forge]' >"$1/.condarc"
        "$1/bin/mamba" create --yes --prefix "$2" $3
        echo >"$2/conda-meta/history"
        "$1/bin/mamba" env update --prefix "$2" --file binder/environment.yml </dev/null
        "$1/bin/mamba" clean --all --force-pkgs-dirs --yes
        """;
    Shell.run(
            new Stranger(home)
                .command(home, "sh", "-ec", script, "sh", conda + "", prefix + "", BINDERS_BASE))
        .succeeded();
    assertThat(Folders.list(prefix.resolve("conda-meta")))
        .map(file -> file.getFileName().toString())
        .anyMatch(name -> name.startsWith("jupyterhub-singleuser-"))
        .noneMatch(name -> name.startsWith("jupyterlab-4.4."));
    return prefix;
  }

  private static String firstCore() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
  }
}
