package io.offsetlab;

import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** For notebooks: checks of what the prose claims, and of a reader's answers. */
public final class Lesson {
  private static final String IF_EDITED =
      " If you changed the experiment, that is to be expected: this cell checks the text, not you.";

  static {
    Displays.register();
  }

  private Lesson() {}

  /** Prints a claim that holds, and fails the cell on one that does not. */
  public static void check(String claim, boolean holds) {
    if (!holds) {
      throw new AssertionError(
          "This run does not bear out the claim \"" + claim + "\"." + IF_EDITED);
    }
    System.out.println("\u2713 " + claim);
  }

  /**
   * Checks that a measured value, written out, is the one claimed: {@code check("lost", run.lost(),
   * "4-9")}.
   */
  public static void check(String what, @Nullable Object measured, Object claimed) {
    if (!text(measured).equals(text(claimed))) {
      throw new AssertionError(
          "%s: the text says %s, but this run measured %s.%s"
              .formatted(what, text(claimed), text(measured), IF_EDITED));
    }
    System.out.println("\u2713 " + what + ": " + text(measured));
  }

  /**
   * Checks a reader's answer against an experiment. A null answer runs nothing, and a wrong one
   * gets the hint; neither fails the cell.
   */
  public static void exercise(@Nullable Object answer, Supplier<?> measured, String hint) {
    if (answer == null) {
      System.out.println(
          "Not answered yet. Replace null with your answer, and run this cell again.");
    } else if (text(answer).equalsIgnoreCase(text(measured.get()))) {
      System.out.println("\u2713 Right: the experiment gives " + text(answer) + ".");
    } else {
      System.out.println("Not " + text(answer) + ". Hint: " + hint);
    }
  }

  private static String text(@Nullable Object value) {
    if (value instanceof OptionalLong committed) {
      return committed.isPresent() ? Long.toString(committed.getAsLong()) : "none";
    }
    return String.valueOf(value).strip();
  }
}
