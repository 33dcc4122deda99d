package io.offsetlab.launcher.cells;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names and brackets from Java that may be broken, where a parser would give up. */
final class JavaText {
  private static final Pattern COMMENT_OR_LITERAL =
      Pattern.compile(
          "//[^\\n]*+|/\\*(?s:.*?)\\*/|\"\"\"(?:\\\\(?s:.)|[^\"\\\\]++|\"(?!\"\"))*+\"\"\""
              + "|\"(?:\\\\.|[^\"\\\\\\n]++)*+\"|'(?:\\\\.|[^'\\\\\\n])++'");
  private static final Pattern TEXT_START = Pattern.compile("[\"']|/\\*");
  private static final String NAME = "\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*+";

  /** A name that follows a type, or the word class, record, interface or enum. */
  private static final String DECLARATION =
      "[\\w.<>,?\\[\\] ]*?(?:\\b(?!new\\b)(?<type>NAME)|[\\w?>\\]]>|\\[\\])\\s++(?<declared>NAME)"
          + "(?:<[^=(\\n]*>)?\\s*+(?<next>[=;({]|extends\\b|implements\\b)";

  /** A line that starts in the first column, and declares or assigns a name. */
  private static final Pattern DEFINITION =
      Pattern.compile(
          ("(?m)^(?!import\\b|\\s)(?:" + DECLARATION + "|(?<assigned>NAME)\\s*+=[^=])")
              .replace("NAME", NAME));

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

  /** The names that the source would declare or assign. A method's name ends in "()". */
  static Set<String> namesDefined(String source) {
    Set<String> names = new LinkedHashSet<>();
    for (Matcher line = DEFINITION.matcher(codeOnly(source).stripIndent()); line.find(); ) {
      boolean isMethod = "(".equals(line.group("next")) && !"record".equals(line.group("type"));
      String name = requireNonNullElse(line.group("declared"), line.group("assigned"));
      names.add(isMethod ? name + "()" : name);
    }
    return names;
  }

  /** Where a comment or literal begins that has no end. */
  static OptionalInt unclosedText(String source) {
    return TEXT_START.matcher(codeOnly(source)).results().mapToInt(MatchResult::start).findFirst();
  }

  /**
   * Where a bracket has no partner. After a closing brace is left out, the later ones pair up with
   * the wrong blocks, so the first pair whose lines are indented differently is taken for the gap.
   */
  static OptionalInt unpairedBracket(String source) {
    String code = codeOnly(source);
    if (unclosedText(source).isPresent()) {
      // Any bracket might be inside that text.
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
