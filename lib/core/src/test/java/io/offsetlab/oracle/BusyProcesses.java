package io.offsetlab.oracle;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/** Processes that do nothing but use the CPU. */
final class BusyProcesses implements AutoCloseable {
  /** Spins until its input ends, which it does however this JVM dies. */
  private static final String SPIN = "exec 3<&0; (read line <&3; kill $$) & while :; do :; done";

  private final List<Process> processes = new ArrayList<>();

  BusyProcesses(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      processes.add(
          new ProcessBuilder("sh", "-c", SPIN)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start());
    }
  }

  long alive() {
    return processes.stream().filter(Process::isAlive).count();
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      process.getOutputStream().close();
    }
    processes.forEach(process -> process.onExit().join());
  }
}
