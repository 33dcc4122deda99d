package io.offsetlab.launcher;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.support.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The notebooks that a command line names, and where their copies go. */
record Selection(List<Path> notebooks, Path out) {
  static Selection parse(Path checkout, List<String> arguments, String defaultOut) {
    List<Path> all =
        Folders.list(checkout.resolve("notebooks")).stream()
            .filter(file -> file.toString().endsWith(".ipynb"))
            .toList();
    Set<Path> chosen = new LinkedHashSet<>();
    Path out = checkout.resolve(defaultOut);
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      if (argument.equals("--out") && rest.hasNext()) {
        out = Path.of(rest.next());
      } else if (argument.startsWith("--out=")) {
        out = Path.of(argument.substring("--out=".length()));
      } else if (argument.startsWith("-")) {
        throw new IllegalArgumentException(
            "The one option is --out DIR, not "
                + argument
                + (argument.equals("--out") ? " alone." : "."));
      } else {
        chosen.add(find(argument, all).toAbsolutePath().normalize());
      }
    }
    if (Files.isRegularFile(out)) {
      throw new IllegalArgumentException(out + " is a file. Give --out a folder.");
    }
    if (chosen.stream().map(Path::getFileName).distinct().count() < chosen.size()) {
      throw new IllegalArgumentException(
          "Two of these notebooks have the same name, so one's copy would replace the other's. Run"
              + " them apart.");
    }
    return new Selection(
        chosen.isEmpty() ? all : List.copyOf(chosen), out.toAbsolutePath().normalize());
  }

  private static Path find(String argument, List<Path> all) {
    if (Files.isRegularFile(Path.of(argument))) {
      return Path.of(argument);
    }
    String number = argument.matches("\\d") ? "0" + argument : argument;
    return all.stream()
        .filter(
            file ->
                stem(file).startsWith(number + "-")
                    || stem(file).equals(argument.replaceFirst("\\.ipynb$", "")))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no notebook "
                        + argument
                        + ". Give a path, or the number of one of these:\n  "
                        + all.stream().map(Selection::stem).collect(joining("\n  "))));
  }

  static String stem(Path notebook) {
    return String.valueOf(notebook.getFileName()).replaceFirst("\\.ipynb$", "");
  }

  Path target(Path notebook, String extension) {
    return out.resolve(stem(notebook) + extension);
  }
}
