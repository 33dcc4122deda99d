package io.offsetlab.internal.shipping;

import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.PersistentSnippet;
import jdk.jshell.Snippet;
import org.jspecify.annotations.Nullable;

/** Traces the classes that JShell made of a notebook's cells back to what was written there. */
public final class Cells {
  private static final Pattern IN_WRAPPER = Pattern.compile("(\\$JShell\\$\\w+)\\.java:(\\d+)");
  private static final Pattern FRAME =
      Pattern.compile("(?<=at )[\\w/-]*REPL\\.\\$JShell\\$[^\\s(]+\\((" + IN_WRAPPER + ")\\)");
  private static volatile @Nullable JShell shell;
  private static volatile Consumer<String> reader = warning -> {};

  private Cells() {}

  public static void areIn(JShell kernelShell, Consumer<String> warnings) {
    shell = kernelShell;
    reader = warnings;
  }

  private static Stream<Snippet> snippets() {
    return Stream.ofNullable(shell).flatMap(JShell::snippets);
  }

  /** Says what keeps a method or class that JShell has accepted from running, and where. */
  static String whyUnresolved(String name) {
    JShell cells = shell;
    for (Snippet snippet : snippets().toList()) {
      if (cells != null
          && snippet instanceof DeclarationSnippet broken
          && broken.name().equals(name)) {
        List<String> missing = cells.unresolvedDependencies(broken).toList();
        if (cells.status(broken).isActive() && !missing.isEmpty()) {
          // Each is as "variable limt" or "method procss(int)".
          String word = missing.get(0).replaceAll("^\\w+ |\\(.*", "");
          Pattern use = Pattern.compile("\\b" + Pattern.quote(word) + "\\b");
          List<String> lines = lines(broken);
          int index =
              IntStream.range(0, lines.size())
                  .filter(i -> use.matcher(lines.get(i).replaceFirst("^(//|/?\\*).*", "")).find())
                  .findFirst()
                  .orElse(0);
          return "refers to what no cell has declared: %s. Correct that, and rerun the cell. See %s"
              .formatted(String.join(", ", missing), line(broken, index));
        }
      }
    }
    return "does not compile with the cells as they now are. Correct it, and rerun its cell.";
  }

  /** Warns if the loop, or code in these classes, is from a declaration that was edited since. */
  static void warnOfEdits(Object loop, Set<String> classes, ClassSource source) {
    JShell cells = shell;
    try {
      for (String name :
          cells == null ? Set.<String>of() : Edits.behind(loop, classes, cells, source)) {
        reader.accept(
            "Warning: this experiment uses `%s` as it was before its cell was edited. To use the new one, rerun the cells from that one down to this one."
                .formatted(name));
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException ignored) {
      // A kernel that the lab did not install keeps JShell closed.
    }
  }

  /** Puts the cell's line in place of each frame of a stack trace that is in a cell. */
  public static String locateAll(String text) {
    return FRAME
        .matcher(text)
        .replaceAll(frame -> Matcher.quoteReplacement(locate(frame.group(1))));
  }

  /** Takes file:line, and gives it back unless it is in a cell. */
  public static String locate(String line) {
    Matcher wrapper = IN_WRAPPER.matcher(line);
    if (!wrapper.matches()) {
      return line;
    }
    Pattern declaration = Pattern.compile("class " + Pattern.quote(wrapper.group(1)) + "\\s");
    try {
      for (Snippet snippet : snippets().toList()) {
        String wrapped = wrapped(snippet);
        if (declaration.matcher(wrapped).find()) {
          return describe(
              snippet,
              wrapped
                  .lines()
                  .limit(Integer.parseInt(wrapper.group(2)))
                  .map(String::strip)
                  .toList());
        }
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException ignored) {
      // A kernel that the lab did not install keeps JShell closed.
    }
    return "a line of a cell";
  }

  /** The source of the class that a snippet was compiled in, which no public method gives. */
  private static String wrapped(Snippet snippet) throws ReflectiveOperationException {
    Method outerWrap = Snippet.class.getDeclaredMethod("outerWrap");
    Method text = outerWrap.getReturnType().getMethod("wrapped");
    outerWrap.setAccessible(true);
    text.setAccessible(true);
    Object wrap = outerWrap.invoke(snippet);
    return wrap == null ? "" : (String) text.invoke(wrap);
  }

  /** By its text, as JShell's own way back miscounts in a snippet that begins with a blank line. */
  private static String describe(Snippet snippet, List<String> upToTheLine) {
    String text = upToTheLine.get(upToTheLine.size() - 1);
    List<String> lines = lines(snippet);
    int index =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).contains(text))
            .skip(upToTheLine.stream().filter(each -> each.contains(text)).count() - 1)
            .findFirst()
            // The wrapper's own code may share a snippet's first or last line.
            .orElse(text.contains(lines.get(0)) ? 0 : lines.size() - 1);
    return line(snippet, index);
  }

  static List<String> lines(Snippet snippet) {
    return snippet
        .source()
        .lines()
        .map(String::strip)
        .dropWhile(each -> each.isEmpty() || each.startsWith("//"))
        .toList();
  }

  private static String line(Snippet snippet, int index) {
    List<String> lines = lines(snippet);
    String owner =
        snippet instanceof PersistentSnippet named && !named.name().startsWith("$")
            ? named.name()
            : "\"" + lines.get(0) + "\"";
    return "line %s of %s, in its cell: %s".formatted(index + 1, owner, lines.get(index));
  }
}
