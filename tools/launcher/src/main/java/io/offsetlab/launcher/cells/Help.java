package io.offsetlab.launcher.cells;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.report.Html;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.SourceCodeAnalysis.Documentation;

/**
 * What Shift-Tab shows: the name at the cursor, or else the call that the cursor is in or after.
 */
public final class Help {
  /** Every overload's signature, and a page with those and their text. */
  public record Page(String signatures, String html) {}

  private static final Pattern ON_A_TYPE = Pattern.compile("\\b(\\p{Lu}\\w*)\\.(\\w+)\\z");

  private final SourceCodeAnalysis analysis;

  public Help(JShell shell) {
    this.analysis = shell.sourceCodeAnalysis();
  }

  /** The cursor counts code points, as Jupyter does. */
  public Optional<Page> at(String cell, int cursor) {
    int points = Math.min(cursor, cell.codePointCount(0, cell.length()));
    return questions(cell, cell.offsetByCodePoints(0, points)).stream()
        .map(this::lookUp)
        .filter(found -> !found.isEmpty())
        .findFirst()
        .map(Help::page);
  }

  /** JShell answers for code that ends in a name, or in the "(" of a call. The likeliest first. */
  private static List<String> questions(String cell, int cursor) {
    String code = JavaText.codeOnly(cell);
    int end = cursor;
    while (end < code.length() && Character.isJavaIdentifierPart(code.charAt(end))) {
      end++;
    }
    List<String> questions = new ArrayList<>();
    if (end > 0 && Character.isJavaIdentifierPart(code.charAt(end - 1))) {
      // A method reference is asked about as a call.
      String name = cell.substring(0, end).replaceFirst("::(?=\\w++\\z)", ".");
      if (name.length() == end && !code.substring(end).stripLeading().startsWith("(")) {
        questions.add(name);
      }
      questions.addAll(asCalls(name));
    }
    String before = code.substring(0, cursor).replaceFirst("\\)[ ;]*+\\z", "");
    for (OptionalInt open = JavaText.openParenthesis(before);
        open.isPresent();
        open = JavaText.openParenthesis(code.substring(0, open.getAsInt()))) {
      questions.addAll(asCalls(cell.substring(0, open.getAsInt())));
    }
    return questions;
  }

  /** With no argument, JShell rules no overload out. For Run.verdict it needs an instance. */
  private static List<String> asCalls(String upToName) {
    Matcher onType = ON_A_TYPE.matcher(upToName);
    return onType.find()
        ? List.of(upToName + "(", "((%s) null).%s(".formatted(onType.group(1), onType.group(2)))
        : List.of(upToName + "(");
  }

  private List<Documentation> lookUp(String code) {
    for (String context : List.of(code, lastStatement(code))) {
      List<Documentation> found = analysis.documentation(context, context.length(), true);
      if (!found.isEmpty()) {
        return code.endsWith("(") ? found : withItsType(found);
      }
    }
    return List.of();
  }

  /** The earlier ones declare its variables, but an import or a class among them defeats JShell. */
  private String lastStatement(String code) {
    CompletionInfo next = analysis.analyzeCompletion(code);
    return next.completeness().isComplete() && !next.remaining().isBlank()
        ? lastStatement(next.remaining())
        : code;
  }

  /** A variable has no text of its own. JShell gives its signature as name:type. */
  private List<Documentation> withItsType(List<Documentation> found) {
    String signature = found.get(0).signature();
    if (!signature.contains(":") || found.get(0).javadoc() != null) {
      return found;
    }
    String type = signature.replaceAll(".*:|<.*", "");
    return Stream.concat(found.stream(), analysis.documentation(type, type.length(), true).stream())
        .toList();
  }

  private static Page page(List<Documentation> found) {
    // First, as a tooltip shows only its first few lines.
    String signatures = found.stream().map(Help::signature).collect(joining("\n"));
    StringBuilder html = new StringBuilder(block(signatures));
    for (Documentation each : found) {
      if (each.javadoc() != null) {
        html.append(found.size() > 1 ? "<hr>" + block(signature(each)) : "")
            .append("<p>")
            .append(JavadocHtml.of(each.javadoc()));
      }
    }
    return new Page(signatures, html.toString());
  }

  private static String block(String code) {
    return "<p><b>" + Html.escape(code).replace("\n", "<br>") + "</b></p>";
  }

  private static String signature(Documentation entry) {
    return entry
        .signature()
        .replaceAll("\\b(?:[a-z]\\w*\\.)+(?=[A-Z])", "")
        .replaceFirst("^([\\w.]+):(.*)", "$2 $1");
  }
}
