package io.offsetlab.launcher;

import io.offsetlab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The commands of ./lab that are more than a line of shell. */
public final class Main {
  private Main() {}

  /** Takes the checkout, the command and its arguments. */
  public static void main(String[] args) throws InterruptedException {
    // Status 1 is for a notebook that failed.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, crash) -> {
              crash.printStackTrace();
              System.exit(2);
            });
    Path checkout = Path.of(args[0]);
    List<String> arguments = List.of(args).subList(2, args.length);
    try {
      switch (args[1]) {
        case "install" -> new Installer(checkout, Path.of(arguments.get(0))).install();
        case "run" ->
            System.exit(
                new Runner(Selection.parse(checkout, arguments, ".lab/out")).runAll() ? 0 : 1);
        case "blank" -> blank(Selection.parse(checkout, arguments, ".lab/blank"));
        default ->
            throw new IllegalArgumentException(
                "There is no command " + args[1] + ". See ./lab help.");
      }
    } catch (IllegalArgumentException | LabException e) {
      System.err.println("lab: " + e.getMessage());
      System.exit(2);
    } catch (IOException e) {
      System.err.println("lab: a file could not be read or written: " + e.getMessage());
      System.exit(2);
    }
  }

  private static void blank(Selection selection) throws IOException {
    for (Path source : selection.notebooks()) {
      Path copy = selection.target(source, ".ipynb");
      if (Files.exists(copy)) {
        throw new IllegalArgumentException(
            copy
                + " exists already, and may hold someone's work. Choose an empty folder with"
                + " --out.");
      }
    }
    Files.createDirectories(selection.out());
    for (Path source : selection.notebooks()) {
      Notebook.read(source).withoutOutputs().write(selection.target(source, ".ipynb"));
    }
    System.out.println("Copies without outputs are in " + selection.out());
  }
}
