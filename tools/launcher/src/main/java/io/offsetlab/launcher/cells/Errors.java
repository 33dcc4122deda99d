package io.offsetlab.launcher.cells;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.shipping.Cells;
import io.offsetlab.launcher.cells.Cell.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.UnresolvedReferenceException;

/** Words a cell's error by the cell's own lines, with no colour, so that any theme can show it. */
final class Errors {
  private static final int MOST_COMPILER_ERRORS = 5;
  private static final int MOST_FRAMES = 20;
  private static final List<String> DELIBERATE =
      List.of(
          "io.offsetlab.LabException",
          "java.lang.AssertionError",
          "java.lang.IllegalArgumentException");

  private final JShell shell;
  private final Map<String, Place> starts = new HashMap<>();

  Errors(JShell shell) {
    this.shell = shell;
  }

  void note(Snippet snippet, Place start) {
    // A name keeps its id when it is declared again.
    starts.put(snippet.id(), start);
  }

  private static String at(Place place, long width, String problem) {
    String line = place.line();
    int column = Math.min(place.column(), line.length());
    String margin = "%4d | ".formatted(place.lineNumber());
    return "Error in %s: %s\n%s%s\n%s%s%s"
        .formatted(
            place.name(),
            problem,
            margin,
            line,
            " ".repeat(margin.length()),
            line.substring(0, column).replaceAll("[^\\t]", " "),
            "^".repeat((int) Math.max(1, Math.min(width, line.length() - column))));
  }

  private static Optional<String> unpairedBracket(Place start) {
    return JavaText.unpairedBracket(start.rest()).stream()
        .mapToObj(start::plus)
        .map(
            place -> {
              char bracket = place.rest().charAt(0);
              String problem = JavaText.isOpening(bracket) ? "is never closed" : "was never opened";
              return at(place, 1, "this '" + bracket + "' " + problem);
            })
        .findFirst();
  }

  static String incomplete(Place start) {
    OptionalInt text = JavaText.unclosedText(start.rest());
    if (text.isPresent()) {
      return at(start.plus(text.getAsInt()), 1, "this is never closed");
    }
    int last = Math.max(0, JavaText.codeOnly(start.rest()).stripTrailing().length() - 1);
    return unpairedBracket(start)
        .orElseGet(() -> at(start.plus(last), 1, "the cell ends in the middle of a statement"));
  }

  String rejected(Snippet snippet, Place start) {
    Optional<String> bracket =
        snippet.kind() == Snippet.Kind.ERRONEOUS ? unpairedBracket(start) : Optional.empty();
    String compiler =
        shell
            .diagnostics(snippet)
            .filter(Diag::isError)
            .limit(MOST_COMPILER_ERRORS)
            .map(
                error ->
                    at(
                        start.plus(Math.max(0, error.getStartPosition())),
                        error.getEndPosition() - error.getStartPosition(),
                        error
                            .getMessage(Locale.ROOT)
                            .replaceAll("\\n\\s*location:.*", "")
                            .replaceFirst("\\n\\s*symbol:\\s*", ": ")
                            .strip()))
            .collect(joining("\n\n"));
    return bracket.orElseGet(
        () ->
            compiler.isEmpty() && snippet instanceof DeclarationSnippet declaration
                ? unresolved(declaration, start)
                : compiler);
  }

  String unresolved(UnresolvedReferenceException error, Place statement) {
    return unresolved(error.getSnippet(), starts.getOrDefault(error.getSnippet().id(), statement));
  }

  private String unresolved(DeclarationSnippet snippet, Place start) {
    List<String> missing = shell.unresolvedDependencies(snippet).toList();
    if (missing.isEmpty()) {
      return at(start, 1, snippet.name() + " no longer compiles. Rerun its cell to see why.");
    }
    // Each is as "variable limt" or "method procss(int)".
    String word = missing.get(0).replaceAll("^\\w+ |\\(.*", "");
    Matcher use =
        Pattern.compile("\\b" + Pattern.quote(word) + "\\b")
            .matcher(JavaText.codeOnly(start.rest()));
    return at(
        start.plus(use.find() ? use.start() : 0),
        word.length(),
        snippet.name() + " uses what no cell has declared: " + String.join(", ", missing));
  }

  String thrown(EvalException error) {
    String message = error.getMessage();
    List<String> lines = new ArrayList<>();
    lines.add(
        error.getExceptionClassName().replaceFirst("^REPL\\.\\$JShell\\$\\w+\\$", "")
            + (message == null || message.equals("null") ? "" : ": " + message));
    // The message of the library's own refusals says all that the reader needs.
    boolean deliberate =
        DELIBERATE.contains(error.getExceptionClassName())
            && Stream.of(error.getStackTrace())
                .limit(1)
                .anyMatch(frame -> frame.getClassName().startsWith("io.offsetlab."));
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame : error.getStackTrace()) {
      Place snippet = starts.get(String.valueOf(frame.getFileName()).replaceFirst("^#", ""));
      if (snippet != null) {
        Place place = snippet.linesDown(frame.getLineNumber() - 1);
        frames.add("    at " + place.name() + ": " + place.line().strip());
      } else if (!deliberate) {
        frames.add("    at " + frame);
      }
    }
    if (frames.size() > MOST_FRAMES) {
      List<String> middle = frames.subList(MOST_FRAMES / 2, frames.size() - MOST_FRAMES / 2);
      int count = middle.size();
      middle.clear();
      middle.add("    ... " + count + " more");
    }
    lines.addAll(frames);
    return Cells.locateAll(String.join("\n", lines));
  }

  static String stale(FailedCells.Missed missed, Place statement) {
    return at(
            statement,
            1,
            "this needs `%s`, but the cell that defines it did not finish."
                .formatted(missed.name()))
        + "\nThat was cell [%s], which ran only up to its line %s: %s"
            .formatted(
                missed.end().cell().number(),
                missed.end().lineNumber(),
                missed.end().line().strip())
        + "\nRun that cell again, after correcting any error in it, and then this one.";
  }

  static String stopped(Place statement) {
    return "Stopped in %s: %s".formatted(statement.name(), statement.line().strip());
  }
}
