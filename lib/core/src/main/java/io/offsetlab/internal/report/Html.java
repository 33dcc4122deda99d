package io.offsetlab.internal.report;

import io.offsetlab.internal.history.Event.Poll;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** HTML that reads well without styles. Everything that comes from outside is escaped here. */
public final class Html {
  private static final int ROWS_IN_NOTEBOOK = 40;
  private static final int ROWS_IN_REPORT = 500;

  /** Keeps Jupyter from typesetting whatever stands between two dollar signs. */
  private static final String NO_MATHS = "<div class=\"tex2jax_ignore mathjax_ignore\">";

  private static final String STYLE =
      "body{font:16px/1.5 system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0"
          + " 1em}img{max-width:100%}table{border-collapse:collapse}td,th{padding:.1em"
          + " .8em;border-bottom:1px solid"
          + " #ddd}pre{overflow-x:auto;background:#f5f5f5;padding:.5em}";

  private Html() {}

  public static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  public static String summary(Result result) {
    return NO_MATHS
        + "<p><b>"
        + escape(Summary.headline(result))
        + "</b></p>"
        + list(Summary.details(result))
        + "<p><small>"
        + escape(Summary.method(result.history()))
        + "</small></p></div>";
  }

  /** An item's first line is prose; any more are a stack trace or output. */
  private static String list(List<String> items) {
    StringBuilder html = new StringBuilder();
    for (String item : items) {
      String[] parts = item.split("\n", 2);
      html.append("<li>")
          .append(escape(parts[0]))
          .append(parts.length > 1 ? "<pre>" + escape(parts[1]) + "</pre>" : "")
          .append("</li>");
    }
    return items.isEmpty() ? "" : "<ul>" + html + "</ul>";
  }

  public static String table(Table table) {
    return NO_MATHS + table(table, ROWS_IN_NOTEBOOK) + "</div>";
  }

  private static String table(Table table, int mostRows) {
    StringBuilder html = new StringBuilder("<table><thead><tr>");
    table.columns().forEach(column -> html.append(cell("th", column, column.name())));
    html.append("</tr></thead><tbody>");
    for (int row = 0; row < Math.min(mostRows, table.rowCount()); row++) {
      html.append("<tr>");
      for (Column<?> column : table.columns()) {
        html.append(cell("td", column, column.isMissing(row) ? "" : column.getString(row)));
      }
      html.append("</tr>");
    }
    html.append("</tbody></table>");
    return table.rowCount() > mostRows
        ? html
            + "<p>The first "
            + mostRows
            + " of "
            + Words.count(table.rowCount(), "row")
            + ".</p>"
        : html.toString();
  }

  private static String cell(String tag, Column<?> column, String text) {
    return "<"
        + tag
        + " style=\"text-align:"
        + (column instanceof NumericColumn ? "right" : "left")
        + "\">"
        + escape(text)
        + "</"
        + tag
        + ">";
  }

  /** One self-contained page. */
  public static String report(Result result) {
    History history = result.history();
    String headline = escape(Summary.headline(result));
    StringBuilder page =
        new StringBuilder(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>"
                + headline
                + "</title><style>"
                + STYLE
                + "</style></head><body>\n");
    page.append("<h1>")
        .append(headline)
        .append("</h1>\n")
        .append(list(Summary.details(result, Integer.MAX_VALUE)));
    page.append("\n<img alt=\"")
        .append(headline)
        .append("\" src=\"data:image/png;base64,")
        .append(Base64.getEncoder().encodeToString(Charts.png(result.chart())))
        .append("\">\n");
    List<String> rewind = Summary.rewindCommands(result);
    if (!rewind.isEmpty()) {
      page.append(
          "<h2>Getting the lost records back</h2><p>They are still in the topic. With the group"
              + " stopped, and BROKERS set to the cluster's address, this rewinds it to them. Every"
              + " later record is delivered again too.</p><pre>");
      page.append(escape(String.join("\n", rewind))).append("</pre>\n");
    }
    List<String> setup =
        new ArrayList<>(List.of("topic: " + String.join(", ", history.setup().topics())));
    if (history.setup().hasConsumer()) {
      setup.add("group: " + String.join(", ", history.setup().groups()));
    }
    history.setup().faults().forEach(fault -> setup.add("fault: " + fault.describe()));
    Map<String, String> settings = new LinkedHashMap<>(history.settingsOf(history.setup().first()));
    settings.keySet().removeAll(List.of("group.id"));
    settings.putAll(history.setup().settings());
    settings.forEach((key, value) -> setup.add(key + "=" + value));
    page.append("<h2>Set-up</h2><p>")
        .append(escape(Summary.method(history)))
        .append("</p>")
        .append(list(setup));
    if (history.setup().hasConsumer()) {
      page.append("\n<h2>Commits, as the broker stored them</h2>")
          .append(table(Tables.commits(history), ROWS_IN_REPORT));
    }
    page.append("\n<h2>Events</h2>")
        .append(
            table(
                EventTable.of(
                    history, history.events().stream().filter(event -> !(event instanceof Poll))),
                ROWS_IN_REPORT));
    return page.append("\n</body></html>\n").toString();
  }
}
