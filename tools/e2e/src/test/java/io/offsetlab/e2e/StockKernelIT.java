package io.offsetlab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.support.Folders;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's one line, in IJava as conda-forge ships it. */
class StockKernelIT {
  private static final String LOOP =
      """
      import io.offsetlab.*;
      import java.time.Duration;
      int crashAfter = 3;
      Lab.shared().experiment("stock").records(10).consumerConfig("enable.auto.commit", false)
          .consumer((consumer, work) -> {
              consumer.subscribe(List.of(work.topic()));
              while (work.running()) consumer.poll(Duration.ofMillis(100)).forEach(work::process);
          }).fault(Fault.halt().afterRecords(crashAfter)).run()
      """;

  @ParameterizedTest
  @ValueSource(strings = {"%jars", "%maven"})
  void oneLineIsEnoughForALoopItsChartAndFetch(String magic, @TempDir Path folder) {
    Shell.run(Shell.CHECKOUT, "./lab", "setup").succeeded();
    Matcher documented =
        Pattern.compile("(?m)^" + magic + " .*")
            .matcher(Folders.readIfPresent(Shell.CHECKOUT.resolve("docs/other-kernels.md")));
    assertThat(documented.find()).isTrue();
    Path repository = Path.of(System.getProperty("user.home"), ".m2/repository");
    String line =
        documented.group().replace("/path/to/offsetlab", Shell.CHECKOUT.toString())
            // The local repository has it all, and a test stays off the network.
            + (magic.equals("%maven") ? " --from " + repository.toUri() : "");
    Path notebook =
        Jupyter.writeNotebook(
            folder.resolve("stock.ipynb"),
            line,
            LOOP,
            "try { Lesson.fetch(\"nothing\"); } catch (LabException e) { printf(\"%s\", e); }");
    Path environment = Path.of(System.getProperty("java.home"), "../..").normalize();
    ProcessBuilder jupyter =
        new ProcessBuilder(
                "env",
                // Or %maven might take an earlier build from its cache.
                "JAVA_TOOL_OPTIONS=-Divy.home=" + folder,
                environment + "/bin/jupyter",
                "nbconvert",
                "--to=notebook",
                "--execute",
                "--stdin",
                "--stdout")
            .redirectInput(notebook.toFile())
            // With %jars the library itself is in the checkout.
            .directory((magic.equals("%jars") ? folder : Shell.CHECKOUT.resolve("docs")).toFile());
    jupyter.environment().keySet().removeIf(name -> name.startsWith("JUPYTER_"));
    jupyter.environment().put("JUPYTER_DATA_DIR", folder.toString());
    jupyter.environment().merge("PATH", environment + "/bin", (path, bin) -> bin + ":" + path);
    assertThat(Shell.run(jupyter).succeeded())
        .contains("\"display_name\": \"Java\"")
        .contains("stock: DUPLICATED. 3 records duplicated", "\"image/png\"")
        .contains("there is nothing called")
        .doesNotContain("\"stderr\"");
  }
}
