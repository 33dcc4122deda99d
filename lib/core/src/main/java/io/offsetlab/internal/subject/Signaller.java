package io.offsetlab.internal.subject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A shell that sends the signals which Java cannot, with no delay for starting a process. If the
 * lab dies, its input ends, and it kills the process and all that carry its mark.
 */
final class Signaller implements AutoCloseable {
  /** Whatever a child starts inherits this variable, and can be found by it with no parent. */
  static final String MARK = "OFFSETLAB_PROCESS";

  /**
   * A command that lists the processes with the mark $2. ProcessHandle knows neither an orphan's
   * ancestors nor its variables. Small Linux images have no ps, and macOS has no /proc.
   */
  enum Search {
    PROC("grep -ls \"" + MARK + "=$2\" /proc/[0-9]*/environ | cut -d/ -f3"),
    // The brackets keep awk from finding its own command line.
    PS("ps axeww | awk \"/" + MARK + "[=]$2/ { print \\$1 }\"");

    static final Search HERE = Files.exists(Path.of("/proc/self/environ")) ? PROC : PS;

    private final String command;

    Search(String command) {
      this.command = command;
    }
  }

  private static final String SCRIPT =
      "trap '' INT TERM HUP; while read -r name ids; do [ \"$ids\" ] || ids=$(SEARCH);"
          + " kill -s \"$name\" $ids; echo; done; kill -s KILL \"$1\" $(SEARCH)";

  private final Process shell;

  Signaller(long pid, String mark, Search search) {
    String script = SCRIPT.replace("SEARCH", search.command);
    shell =
        Jvm.start(
            new ProcessBuilder("sh", "-c", script, "offsetlab-signaller", Long.toString(pid), mark)
                .redirectError(ProcessBuilder.Redirect.DISCARD));
  }

  /** Returns once it has been sent. */
  void send(String signal, List<ProcessHandle> processes) {
    ask(signal + processes.stream().map(each -> " " + each.pid()).collect(joining()));
  }

  /** Returns once every process with the mark has been sent SIGKILL. */
  void killMarked() {
    ask("KILL");
  }

  private synchronized void ask(String line) {
    try {
      shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
      shell.getOutputStream().flush();
      shell.getInputStream().read();
    } catch (IOException ignored) {
      // It is closed only once the processes are gone.
    }
  }

  @Override
  public void close() {
    Jvm.kill(shell);
  }
}
