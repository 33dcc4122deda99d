package io.offsetlab.launcher.cells;

import io.offsetlab.launcher.cells.Cell.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;

/**
 * The names that a cell did not get to define, because it failed or was stopped. JShell would give
 * their old values, so a later cell would run a loop that is no longer on the page.
 */
final class FailedCells {
  /** A name, and where the cell that should have defined it ended. */
  record Missed(String name, Place end) {}

  /** The statement that gave a name its present value. */
  private record Definition(String statement, Cell cell) {}

  private final Map<String, Missed> missed = new HashMap<>();
  private final Map<String, List<Definition>> definitions = new HashMap<>();

  /** The cell runs again, so its last failure no longer counts. */
  void begin(Cell cell) {
    if (cell.id() != null) {
      forget(List.of(cell.id()));
    }
  }

  void forget(Collection<?> cellIds) {
    missed.values().removeIf(each -> isOneOf(each.end().cell(), cellIds));
  }

  private static boolean isOneOf(Cell cell, Collection<?> ids) {
    return cell.id() != null && ids.contains(cell.id());
  }

  /** Notes what a statement that has run has declared or assigned. */
  void ran(Snippet snippet, String statement, Cell cell) {
    if (snippet instanceof DeclarationSnippet declared) {
      String name = declared.name() + (snippet instanceof MethodSnippet ? "()" : "");
      definitions.remove(name);
      define(name, new Definition(statement, cell));
    } else if (snippet instanceof ExpressionSnippet assigned
        && snippet.subKind() == Snippet.SubKind.ASSIGNMENT_SUBKIND) {
      // The new value may be made from the old one, so that one's statement still counts.
      define(assigned.name(), new Definition(statement, cell));
    }
  }

  private void define(String name, Definition definition) {
    missed.remove(name);
    definitions.computeIfAbsent(name, first -> new ArrayList<>()).add(definition);
  }

  /** The cell ended at this statement, and ran nothing from there on. */
  void endedAt(Place statement) {
    Cell cell = statement.cell();
    Set<String> names = new HashSet<>(JavaText.namesDefined(statement.rest()));
    // The syntax error may be in the very words that declare a name.
    definitions.forEach(
        (name, all) -> {
          Cell last = all.get(all.size() - 1).cell();
          if (last.number() != cell.number() && cell.id() != null && cell.id().equals(last.id())) {
            names.add(name);
          }
        });
    // The first failure is the cause of the later ones, unless this is another try of its cell.
    names.forEach(
        name ->
            missed.merge(
                name,
                new Missed(name, statement),
                (first, later) -> first.end().cell().id() == null ? later : first));
  }

  /** A missed name that the statement uses, itself or through what it uses. */
  Optional<Missed> usedBy(String statement) {
    if (missed.isEmpty()) {
      return Optional.empty();
    }
    Set<String> seen = new HashSet<>();
    Deque<String> next = new ArrayDeque<>(NamesUsed.by(statement));
    while (!next.isEmpty()) {
      String name = next.remove();
      if (missed.containsKey(name)) {
        return Optional.of(missed.get(name));
      } else if (seen.add(name)) {
        definitions
            .getOrDefault(name, List.of())
            .forEach(definition -> next.addAll(NamesUsed.by(definition.statement())));
      }
    }
    return Optional.empty();
  }
}
