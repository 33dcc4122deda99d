package io.offsetlab.internal.subject;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A script's background job ignores SIGINT. A child would inherit that, and miss the fault. */
final class Sigint {
  private static final int ENDED_BY_SIGINT = 130;

  private Sigint() {}

  /** The words to put before a command, so that SIGINT reaches it. */
  static List<String> prefix() {
    return Stream.of(List.<String>of(), List.of("env", "--default-signal=INT"))
        .filter(Sigint::endsAShell)
        .findFirst()
        .orElseThrow(
            () ->
                new LabException(
                    "SIGINT cannot reach the program: this JVM ignores it, as a script's background"
                        + " job does, and this system's env cannot undo that. Run it in the"
                        + " foreground."));
  }

  private static boolean endsAShell(List<String> prefix) {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(List.of("sh", "-c", "kill -s INT $$"));
    return Jvm.start(new ProcessBuilder(command)).onExit().join().exitValue() == ENDED_BY_SIGINT;
  }
}
