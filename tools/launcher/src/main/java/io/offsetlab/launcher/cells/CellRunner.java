package io.offsetlab.launcher.cells;

import io.offsetlab.launcher.cells.Cell.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.UnresolvedReferenceException;
import org.jspecify.annotations.Nullable;

/** Runs a cell a statement at a time, so that it knows where each one is and where it ended. */
public final class CellRunner {
  /** Gives a statement to the shell and returns its value. It may throw if the statement fails. */
  public interface Evaluator {
    @Nullable Object evaluate(String statement) throws Exception;
  }

  private final JShell shell;
  private final Evaluator evaluator;
  private final BooleanSupplier stopped;
  private final Errors errors;
  private final FailedCells failed = new FailedCells();

  /** {@code stopped} tells whether the stop button was pressed during the present cell. */
  public CellRunner(JShell shell, Evaluator evaluator, BooleanSupplier stopped) {
    this.shell = shell;
    this.evaluator = evaluator;
    this.stopped = stopped;
    this.errors = new Errors(shell);
  }

  /** A cell that the reader has deleted no longer holds up those that use its names. */
  public void forget(Collection<?> deletedCellIds) {
    failed.forget(deletedCellIds);
  }

  /** Returns the value of the last statement. */
  public @Nullable Object run(Cell cell) throws CellError {
    failed.begin(cell);
    Object value = null;
    for (Place start = firstCode(cell.at(0)); !start.rest().isEmpty(); ) {
      CompletionInfo next = shell.sourceCodeAnalysis().analyzeCompletion(start.rest());
      if (next.completeness() == Completeness.EMPTY) {
        break;
      } else if (!next.completeness().isComplete()) {
        throw endAt(start, Errors.incomplete(start));
      }
      value = runStatement(next.source(), start);
      Place after = firstCode(cell.at(cell.source().length() - next.remaining().length()));
      if (stopped.getAsBoolean()) {
        throw endAt(after, Errors.stopped(start));
      }
      start = after;
    }
    return value;
  }

  /** JShell miscounts the lines of a statement that begins with blank ones. */
  private static Place firstCode(Place from) {
    String rest = from.rest();
    return from.plus(rest.length() - JavaText.withoutLeadingComments(rest).length());
  }

  private @Nullable Object runStatement(String source, Place start) throws CellError {
    Optional<FailedCells.Missed> missed = failed.usedBy(source);
    if (missed.isPresent()) {
      throw endAt(start, Errors.stale(missed.get(), start));
    }
    List<SnippetEvent> events = new ArrayList<>();
    JShell.Subscription subscription =
        shell.onSnippetEvent(
            event -> {
              if (event.causeSnippet() == null) {
                errors.note(event.snippet(), start);
                events.add(event);
              }
            });
    try {
      Object value = evaluator.evaluate(source);
      events.forEach(event -> failed.ran(event.snippet(), source, start.cell()));
      return value;
    } catch (Exception e) {
      throw endAt(start, why(events, e, start));
    } finally {
      shell.unsubscribe(subscription);
    }
  }

  private String why(List<SnippetEvent> events, Exception failure, Place start) {
    if (stopped.getAsBoolean()) {
      return Errors.stopped(start);
    } else if (failure instanceof EvalException thrown) {
      return errors.thrown(thrown);
    } else if (failure instanceof UnresolvedReferenceException unresolved) {
      return errors.unresolved(unresolved, start);
    }
    return events.stream()
        .filter(event -> !event.status().isDefined())
        .findFirst()
        .map(event -> errors.rejected(event.snippet(), start))
        .orElse("Error in " + start.name() + ": " + failure);
  }

  private CellError endAt(Place firstNotRun, String message) {
    failed.endedAt(firstNotRun);
    return new CellError(message);
  }
}
