package io.offsetlab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.support.Jvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs commands as a user would, in a terminal. */
final class Shell {
  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

  record Outcome(int status, String output) {
    String succeeded() {
      assertThat(status).as(output).isZero();
      return output;
    }
  }

  private Shell() {}

  static Outcome run(ProcessBuilder command) {
    Process process = Jvm.start(command.redirectErrorStream(true));
    try {
      String output = process.inputReader(UTF_8).lines().collect(joining("\n"));
      return new Outcome(process.onExit().join().exitValue(), output);
    } finally {
      Jvm.kill(process);
    }
  }

  static Outcome run(Path folder, String... command) {
    return run(new ProcessBuilder(command).directory(folder.toFile()));
  }

  static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** A zombie is dead, but counts as alive until whoever inherited it collects it. */
  static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
