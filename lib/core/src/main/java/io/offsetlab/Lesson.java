package io.offsetlab;

import io.offsetlab.internal.support.Jvm;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** For notebooks: checks of the prose and of a reader's answers, and what a lesson runs. */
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

  /**
   * Runs {@code ./lab fetch} for "clients", "orders-service", "streams-app" or "flink-job", and
   * returns the folder of the clients' environment, or the jar. It prints its progress, and nothing
   * when up to date.
   *
   * @throws LabException if neither the library nor the notebook is in a checkout of offsetlab, if
   *     the command fails, or if interrupted
   */
  public static Path fetch(String name) {
    Process lab = Jvm.startAsItIs(new ProcessBuilder(Checkout.find() + "/lab", "fetch", name));
    try {
      // On another thread, as the stop button cannot interrupt a read.
      Jvm.daemon("fetch", () -> lab.errorReader().lines().forEach(System.out::println)).join();
      if (lab.waitFor() != 0) {
        throw new LabException("Could not fetch " + name + ". The reason is printed above.");
      }
      return Path.of(lab.inputReader().lines().findFirst().orElseThrow());
    } catch (InterruptedException e) {
      Jvm.kill(lab);
      Thread.currentThread().interrupt();
      throw new LabException("Stopped while fetching " + name + ".", e);
    }
  }

  private static String text(@Nullable Object value) {
    if (value instanceof OptionalLong committed) {
      return committed.isPresent() ? Long.toString(committed.getAsLong()) : "none";
    }
    return String.valueOf(value).strip();
  }
}
