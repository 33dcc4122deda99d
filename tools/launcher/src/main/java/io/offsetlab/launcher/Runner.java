package io.offsetlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs notebooks without a browser, through nbconvert. */
final class Runner {
  private static final int CELL_LIMIT_SECONDS = 1800;

  private final Selection selection;
  private volatile @Nullable Process running;

  Runner(Selection selection) {
    this.selection = selection;
  }

  /** Returns true if every cell of every notebook ran. */
  boolean runAll() throws IOException, InterruptedException {
    selection.notebooks().forEach(Notebook::read);
    Folders.create(selection.out());
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Optional.ofNullable(running).ifPresent(Jvm::kill)));
    int failed = 0;
    for (Path notebook : selection.notebooks()) {
      System.out.println(Selection.stem(notebook));
      long start = System.nanoTime();
      Optional<String> failure = run(notebook);
      failure.ifPresent(text -> System.out.println(text.indent(2).stripTrailing()));
      System.out.println(
          "  "
              + (failure.isPresent() ? "FAILED after " : "ran in ")
              + Math.round((System.nanoTime() - start) / 1e9)
              + " s");
      failed += failure.isPresent() ? 1 : 0;
    }
    System.out.println(
        "Notebooks: "
            + (selection.notebooks().size() - failed)
            + " passed, "
            + failed
            + " failed. Copies with outputs are in "
            + selection.out());
    return failed == 0;
  }

  private Optional<String> run(Path notebook) throws IOException, InterruptedException {
    // Errors are allowed so that the copy shows them; they are looked for afterwards.
    Optional<String> trouble =
        nbconvert(
            notebook,
            "--to=notebook",
            "--execute",
            "--allow-errors",
            "--ExecutePreprocessor.kernel_name=java",
            "--ExecutePreprocessor.timeout=" + CELL_LIMIT_SECONDS,
            "--ExecutePreprocessor.startup_timeout=180",
            "--ExecutePreprocessor.record_timing=False");
    if (trouble.isPresent()) {
      return trouble;
    }
    Path copy = selection.target(notebook, ".ipynb");
    Notebook executed = Notebook.read(copy).withLinesJoined();
    executed.write(copy);
    executed.verdicts().forEach(verdict -> System.out.println("  " + verdict));
    Optional<String> unconverted = nbconvert(copy, "--to=html");
    return executed.failure().or(() -> unconverted);
  }

  /** Returns what went wrong, if anything did. */
  private Optional<String> nbconvert(Path notebook, String... options)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "jupyter", "nbconvert", "--log-level=ERROR", "--output-dir=" + selection.out()));
    command.addAll(List.of(options));
    // nbconvert takes its argument for a pattern.
    command.add(notebook.toString().replaceAll("[*?\\[]", "[$0]"));
    Process process = Jvm.start(new ProcessBuilder(command).redirectErrorStream(true));
    running = process;
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0
        ? Optional.empty()
        : Optional.of("Jupyter could not run it:\n" + Words.lastLines(output, 15));
  }
}
