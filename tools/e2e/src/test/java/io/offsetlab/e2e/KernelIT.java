package io.offsetlab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reader may do to kernels, short of a browser. */
class KernelIT {
  private static final String SET_UP =
      """
      import io.offsetlab.*;
      import java.time.Duration;
      record Rule(int from) { boolean drops(long offset) { return offset >= from; } }
      int limit = 8;
      String why() { return "first reason"; }
      ConsumerLoop loop = (consumer, work) -> {
        consumer.subscribe(List.of(work.topic()));
        while (work.running()) {
          for (var record : consumer.poll(Duration.ofMillis(100))) {
            if (new Rule(limit).drops(record.offset())) work.skip(record, why()); else work.process(record);
          }
        }
      };
      Experiment ten = Lab.shared().experiment("ten").records(10).consumer(loop);
      """;
  private static final String RUN = "System.out.println(ten.run());";

  @Test
  @Tag("soak")
  void twoKernelsRunAtOnceSeeEditsAndLeaveNothingWhenKilled(@TempDir Path folder)
      throws InterruptedException {
    try (Jupyter jupyter =
        new Jupyter(
            new ProcessBuilder(Shell.CHECKOUT + "/lab", "--no-browser", "--port=" + Ports.free()),
            folder.resolve("log"))) {
      Jupyter.Session one = jupyter.newKernel();
      Jupyter.Session other = jupyter.newKernel();
      one.run(SET_UP);
      other.run(SET_UP);
      assertThat(one.run(RUN)).contains("offsets 8-9", "first reason");

      one.run("int limit = 3;\nString why() { return \"second reason\"; }");
      one.run("record Rule(int from) { boolean drops(long offset) { return offset == from; } }");
      assertThat(one.run(RUN)).contains("(offset 3)", "second reason").doesNotContain("Warning");

      assertThat(one.inspect("ten.named(name)")).contains("under another name");
      assertThat(one.inspect("\"\".isEmpty()")).as("the JDK's").contains("if, and only if");

      one.run("ConsumerLoop loop = (consumer, work) -> {};");
      for (String cell : List.of("ten.sweep(Fault.halt(), 1, 2);", RUN)) {
        assertThat(one.run(cell))
            .containsOnlyOnce("uses `loop` as it was before its cell was edited");
      }

      one.run("String why() {\n  return \"over \" + limt;\n}");
      assertThat(one.execute(RUN).toString())
          .contains("variable limt", "line 2 of why, in its cell")
          .doesNotContain("LOST");

      ProcessHandle kernel =
          ProcessHandle.of(
                  Long.parseLong(one.run("System.out.print(ProcessHandle.current().pid());")))
              .orElseThrow();
      List<ProcessHandle> children = kernel.descendants().toList();
      assertThat(children).isNotEmpty();
      kernel.destroyForcibly();
      Await.value(
          "its JVMs to end",
          Duration.ofSeconds(10),
          () -> children.stream().filter(Shell::isRunning).toList(),
          List::isEmpty);
      assertThat(other.run(RUN)).contains("offsets 8-9", "first reason");
    }
  }

  @Test
  @Tag("soak")
  void aKernelEndsWhenItsJupyterIsKilled(@TempDir Path folder) throws InterruptedException {
    try (Jupyter jupyter =
        new Jupyter(
            new ProcessBuilder(Shell.CHECKOUT + "/lab", "--no-browser", "--port=" + Ports.free()),
            folder.resolve("log"))) {
      String pid = jupyter.newKernel().run("System.out.print(ProcessHandle.current().pid());");
      ProcessHandle kernel = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
      jupyter.process.destroyForcibly();
      try {
        Await.value(
            "the kernel to end", Duration.ofSeconds(15), () -> Shell.isRunning(kernel), on -> !on);
      } finally {
        kernel.destroyForcibly();
      }
    }
  }

  @Test
  void aFolderThatCannotBeMadeIsAnErrorAndNoFailedNotebook() {
    Shell.Outcome outcome = Shell.run(Shell.CHECKOUT, "./lab", "blank", "--out", "LICENSE/copies");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.output()).contains("LICENSE/copies").doesNotContain("Exception");
  }

  @Test
  void aFailingCellFailsTheCommandAndStillLeavesItsCopies(@TempDir Path folder) {
    Jupyter.writeNotebook(
        folder.resolve("my [own].ipynb"), "io.offsetlab.Lesson.check(\"the answer\", 41, 42);");
    Shell.Outcome outcome =
        Shell.run(folder, Shell.CHECKOUT + "/lab", "run", "my [own].ipynb", "--out", "out");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output())
        .contains("the text says 42, but this run measured 41", "0 passed, 1 failed");
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("my [own].ipynb", "my [own].html");
  }
}
