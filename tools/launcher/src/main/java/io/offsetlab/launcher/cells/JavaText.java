package io.offsetlab.launcher.cells;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names and brackets from Java that may be broken, where a parser would give up. */
final class JavaText {
  private static final Pattern COMMENT_OR_LITERAL =
      Pattern.compile(
          "//[^\\n]*+|/\\*(?s:.*?)\\*/|\"\"\"(?:\\\\(?s:.)|[^\"\\\\]++|\"(?!\"\"))*+\"\"\""
              + "|\"(?:\\\\.|[^\"\\\\\\n]++)*+\"|'(?:\\\\.|[^'\\\\\\n])++'");
  private static final String NAME = "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*+";
  private static final Pattern MEMBER = Pattern.compile("(?:\\.|::)\\s*+" + NAME);
  private static final Pattern ANY_NAME = Pattern.compile("\\b" + NAME);

  /** A name that follows a type, or the word class, record, interface or enum. */
  private static final String AFTER_A_TYPE =
      "(?:\\b(?!(?:return|new|throw|else|case|yield|assert|instanceof|extends|implements|throws)\\b)"
          + NAME
          + "|[\\w?>\\]]>|\\w?\\[\\])\\s++("
          + NAME
          + ")";

  private static final Pattern DECLARED =
      Pattern.compile("(?=" + AFTER_A_TYPE + "\\s*+[=;,:(){<])");
  private static final Pattern LAMBDA_PARAMETERS =
      Pattern.compile("(?:" + NAME + "|\\([^()]*+\\))\\s*+->");

  /** The name that a line declares or assigns, if the line starts in the first column. */
  private static final Pattern DEFINED =
      Pattern.compile(
          "(?m)^(?!import\\b|\\s)(?:[\\w.<>,?\\[\\] ]*?"
              + AFTER_A_TYPE
              + "(?:<[^=(\\n]*>)?\\s*+(?:[=;({]|extends\\b|implements\\b)|("
              + NAME
              + ")\\s*+=[^=])");

  private static final String OPENING = "({[";
  private static final String CLOSING = ")}]";

  private JavaText() {}

  /** The same length and lines, with comments and literals turned into spaces. */
  static String codeOnly(String source) {
    return COMMENT_OR_LITERAL
        .matcher(source)
        .replaceAll(
            found -> found.group().replaceAll("[^\\n]", " ").concat(padding(found.group())));
  }

  /** A character beyond 16 bits is two chars, but became one space. */
  private static String padding(String text) {
    return " ".repeat(text.length() - text.codePointCount(0, text.length()));
  }

  /** A Javadoc comment stays, as it belongs to the declaration that follows. */
  static String withoutLeadingComments(String source) {
    return source.replaceFirst("\\A(?:\\s++|//[^\\n]*+|/\\*(?!\\*)(?s:.*?)\\*/)*+", "");
  }

  /** The names that the source takes from elsewhere: no members, and none of its own. */
  static Set<String> namesUsed(String source) {
    String code = codeOnly(source);
    Set<String> names = names(MEMBER.matcher(code).replaceAll(" "));
    DECLARED.matcher(code).results().forEach(found -> names.remove(found.group(1)));
    LAMBDA_PARAMETERS
        .matcher(code)
        .results()
        .forEach(found -> names.removeAll(names(found.group())));
    return names;
  }

  private static Set<String> names(String code) {
    return ANY_NAME
        .matcher(code)
        .results()
        .map(found -> found.group())
        .collect(toCollection(LinkedHashSet::new));
  }

  /** The names that the source would declare or assign for later cells. */
  static Set<String> namesDefined(String source) {
    Set<String> names = new LinkedHashSet<>();
    for (Matcher line = DEFINED.matcher(codeOnly(source).stripIndent()); line.find(); ) {
      names.add(line.group(1) == null ? line.group(2) : line.group(1));
    }
    return names;
  }

  /**
   * Where a bracket has no partner. After a closing brace is left out, the later ones pair up with
   * the wrong blocks, so the first pair whose lines are indented differently is taken for the gap.
   */
  static OptionalInt unpairedBracket(String source) {
    String code = codeOnly(source);
    if (code.contains("\"") || code.contains("'") || code.contains("/*")) {
      // A literal or comment has no end, so any bracket might be inside it.
      return OptionalInt.empty();
    }
    Deque<Integer> open = new ArrayDeque<>();
    int misaligned = -1;
    for (int at = 0; at < code.length(); at++) {
      int kind = CLOSING.indexOf(code.charAt(at));
      if (OPENING.indexOf(code.charAt(at)) >= 0) {
        open.push(at);
      } else if (kind >= 0 && open.stream().noneMatch(i -> isOpening(code, i, kind))) {
        return OptionalInt.of(at);
      } else if (kind >= 0 && !isOpening(code, open.getFirst(), kind)) {
        return OptionalInt.of(misaligned < 0 ? open.getFirst() : misaligned);
      } else if (kind >= 0) {
        int start = open.pop();
        if (misaligned < 0 && startsLine(code, at) && indent(code, at) < indent(code, start)) {
          misaligned = start;
        }
      }
    }
    return open.isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(misaligned < 0 ? open.getFirst() : misaligned);
  }

  static boolean isOpening(char bracket) {
    return OPENING.indexOf(bracket) >= 0;
  }

  private static boolean isOpening(String code, int at, int kind) {
    return code.charAt(at) == OPENING.charAt(kind);
  }

  private static boolean startsLine(String code, int at) {
    return code.substring(code.lastIndexOf('\n', at) + 1, at).isBlank();
  }

  private static int indent(String code, int at) {
    String line = code.substring(code.lastIndexOf('\n', at) + 1, at + 1);
    return line.length() - line.stripLeading().length();
  }

  /** The innermost "(" that is still open at the end of the code. */
  static OptionalInt openParenthesis(String code) {
    int depth = 0;
    for (int at = code.length() - 1; at >= 0; at--) {
      depth += code.charAt(at) == ')' ? 1 : code.charAt(at) == '(' ? -1 : 0;
      if (depth < 0) {
        return OptionalInt.of(at);
      }
    }
    return OptionalInt.empty();
  }
}
