package io.offsetlab.launcher.cells;

import io.offsetlab.launcher.cells.Cell.Place;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The names that a cell did not get to define, because it failed or was stopped. JShell would give
 * their old values, so a later cell would run a loop that is no longer on the page.
 */
final class FailedCells {
  /** A name, and where the cell that should have defined it ended. */
  record Missed(String name, Place end) {}

  private final Map<String, Missed> missed = new HashMap<>();
  private final Map<String, Set<String>> madeFrom = new HashMap<>();
  private final Map<String, Cell> definedBy = new HashMap<>();

  /** The cell runs again, so its last failure no longer counts. */
  void begin(Cell cell) {
    missed.keySet().removeAll(JavaText.namesDefined(cell.source()));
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

  void defined(String name, String source, Cell cell) {
    missed.remove(name);
    madeFrom.put(name, JavaText.namesUsed(source));
    definedBy.put(name, cell);
  }

  /** The cell ended at this statement, and ran nothing from there on. */
  void endedAt(Place statement) {
    Cell cell = statement.cell();
    Set<String> names = new HashSet<>(JavaText.namesDefined(statement.rest()));
    // The syntax error may be in the very words that declare a name.
    definedBy.forEach(
        (name, earlier) -> {
          if (earlier.number() != cell.number()
              && cell.id() != null
              && cell.id().equals(earlier.id())) {
            names.add(name);
          }
        });
    names.forEach(name -> missed.put(name, new Missed(name, statement)));
  }

  /** A missed name that the source uses, itself or through what it uses. */
  Optional<Missed> usedBy(String source) {
    Set<String> seen = new HashSet<>(JavaText.namesDefined(source));
    Deque<String> next = new ArrayDeque<>(JavaText.namesUsed(source));
    while (!next.isEmpty()) {
      String name = next.remove();
      if (seen.add(name)) {
        if (missed.containsKey(name)) {
          return Optional.of(missed.get(name));
        }
        next.addAll(madeFrom.getOrDefault(name, Set.of()));
      }
    }
    return Optional.empty();
  }
}
