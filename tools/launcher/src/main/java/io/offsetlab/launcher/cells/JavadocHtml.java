package io.offsetlab.launcher.cells;

import io.offsetlab.internal.report.Html;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Renders a Javadoc comment, which is HTML but for its tags. */
final class JavadocHtml {
  /** With no other tag inside it. Code may hold braces, two deep. */
  private static final Pattern INLINE_TAG =
      Pattern.compile(
          "\\{@(\\w+)[ \\t]*+((?:[^{}]++|\\{(?!@)(?:[^{}]++|\\{[^{}]*+\\})*+\\})*+)\\}");

  private static final Pattern BLOCK_TAG = Pattern.compile("(?m)^\\s*@(\\p{Lower}\\w+)");

  private JavadocHtml() {}

  static String of(String comment) {
    String html = comment;
    for (String before = ""; !html.equals(before); ) {
      before = html;
      html = INLINE_TAG.matcher(html).replaceAll(tag -> Matcher.quoteReplacement(inline(tag)));
    }
    return BLOCK_TAG.matcher(html).replaceAll("<p><b>$1</b>");
  }

  private static String inline(MatchResult tag) {
    String body = tag.group(2);
    return switch (tag.group(1)) {
      case "code", "literal" -> code(body);
      case "snippet" -> "<pre>" + code(body.substring(body.indexOf(':') + 1)) + "</pre>";
      case "link", "linkplain" -> link(body.strip());
      case "return" -> "Returns " + body + ".";
      default -> body;
    };
  }

  /** Its label, or else what it points at. */
  private static String link(String body) {
    String label = body.replaceFirst("^[^\\s(]*(?:\\([^)]*\\))?", "").strip();
    return label.isEmpty() ? code(body.replaceFirst("^#", "").replace('#', '.')) : label;
  }

  /** Nothing in it may be taken for a tag later. */
  private static String code(String text) {
    String escaped = Html.escape(text).replace("@", "&#64;");
    return "<code>" + escaped.replace("{", "&#123;").replace("}", "&#125;") + "</code>";
  }
}
