package io.offsetlab.internal.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import jdk.jshell.JShell;
import org.junit.jupiter.api.Test;

/** A line of a wrapper class is traced to its cell. */
class CellsTest {
  private static final String HERE =
      "System.setProperty(\"cells.line\", \"\" + new Throwable().getStackTrace()[0]);";

  @Test
  void aLineIsFoundWhateverStandsBeforeItsSnippet() {
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      Cells.areIn(shell, warning -> {});
      shell.eval("\n\n// A comment.\nRunnable loop = () -> {\n" + HERE + "\n\n  " + HERE + "\n};");
      shell.eval("loop.run()");
      assertThat(located()).isEqualTo("line 4 of loop, in its cell: " + HERE);
      shell.eval("\n\nif (true) {\n" + HERE + "\n}");
      assertThat(located()).isEqualTo("line 2 of \"if (true) {\", in its cell: " + HERE);
    }
  }

  @Test
  void aStackTraceNamesTheCellsLines() {
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      Cells.areIn(shell, warning -> {});
      shell.eval("Runnable loop = () -> {\n" + HERE + "\n};");
      shell.eval("loop.run()");
      String other = "\n\tat java.base/java.lang.Thread.run(Thread.java:1)";
      assertThat(Cells.locateAll("Boom\n\tat " + System.clearProperty("cells.line") + other))
          .isEqualTo("Boom\n\tat line 2 of loop, in its cell: " + HERE + other);
    }
  }

  private static String located() {
    return Cells.locate(System.clearProperty("cells.line").replaceAll(".*\\(|\\)", ""));
  }
}
