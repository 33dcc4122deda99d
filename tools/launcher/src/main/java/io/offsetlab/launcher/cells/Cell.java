package io.offsetlab.launcher.cells;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a cell.
 *
 * @param number what Jupyter shows beside it, in brackets
 * @param id the same for every run of the cell, if the front end sends one
 * @param written as the reader sees it
 * @param source the same lines, with Java in place of any magic
 */
public record Cell(int number, @Nullable String id, String written, String source) {
  /** A place in a cell's source. */
  public record Place(Cell cell, int offset) {
    Place plus(long characters) {
      return new Place(cell, (int) Math.min(cell.source.length(), offset + characters));
    }

    Place linesDown(int lines) {
      int next = cell.source.indexOf('\n', offset) + 1;
      return lines <= 0 || next == 0 ? this : new Place(cell, next).linesDown(lines - 1);
    }

    /** The source from here to the end of the cell. */
    String rest() {
      return cell.source.substring(offset);
    }

    int lineNumber() {
      return (int) cell.source.chars().limit(offset).filter(c -> c == '\n').count() + 1;
    }

    int column() {
      return offset - (cell.source.lastIndexOf('\n', offset - 1) + 1);
    }

    String line() {
      return cell.written.lines().skip(lineNumber() - 1L).findFirst().orElse("");
    }

    /** "cell [7], line 3". */
    String name() {
      return "cell [%s], line %s".formatted(cell.number, lineNumber());
    }
  }

  /** Has {@code magic} turn each line into Java, unless its % is in a text block or a comment. */
  public static Cell of(
      int number, @Nullable String id, String written, UnaryOperator<String> magic) {
    List<String> lines = new ArrayList<>(written.lines().toList());
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).contains("%")
          && JavaText.codeOnly(String.join("\n", lines))
              .split("\n", -1)[i]
              .matches(".*%\\p{L}.*")) {
        lines.set(i, magic.apply(lines.get(i)));
      }
    }
    return new Cell(number, id, written, String.join("\n", lines));
  }

  Place at(int offset) {
    return new Place(this, offset);
  }
}
