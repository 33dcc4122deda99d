package io.offsetlab.internal.run;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which runs may use a cluster at the same time. They start in the order that they asked.
 */
final class Turns {
  /** Inherited, so that a step, and any thread that it starts, acts within its run's turn. */
  private static final InheritableThreadLocal<@Nullable Turn> CURRENT =
      new InheritableThreadLocal<>();

  private final List<Turn> queue = new ArrayList<>();

  /** One run's use of the cluster. */
  final class Turn implements AutoCloseable {
    private final Set<String> names;
    private final @Nullable Turn outer = CURRENT.get();
    private boolean alone;
    private boolean running;

    /** True while it runs but only waits to have the brokers alone. */
    private boolean claiming;

    private Turn(Set<String> names, boolean alone) {
      this.names = names;
      this.alone = alone;
    }

    private boolean conflictsWith(Turn other) {
      return alone || other.alone || !Collections.disjoint(names, other.names);
    }

    @Override
    public void close() {
      synchronized (Turns.this) {
        queue.remove(this);
        CURRENT.set(outer);
        Turns.this.notifyAll();
      }
    }
  }

  /** Waits until no earlier run has one of these names or, if either must be alone, runs at all. */
  synchronized Turn take(Set<String> names, boolean alone) {
    Turn turn = new Turn(names, alone);
    // A run that a step starts is part of that step's turn, and would wait for it for ever.
    boolean nested = queue.contains(turn.outer);
    queue.add(turn);
    try {
      awaitUntil(
          () ->
              nested
                  || queue.subList(0, queue.indexOf(turn)).stream().noneMatch(turn::conflictsWith));
    } catch (LabException stopped) {
      turn.close();
      throw stopped;
    }
    turn.running = true;
    CURRENT.set(turn);
    return turn;
  }

  /** If called within a run, waits until that run has the brokers alone. */
  synchronized void claimBrokers() {
    Turn turn = CURRENT.get();
    if (turn != null && queue.contains(turn) && !turn.alone) {
      turn.alone = true;
      turn.claiming = true;
      notifyAll();
      awaitUntil(() -> queue.stream().allMatch(other -> !other.running || other.claiming));
      turn.claiming = false;
    }
  }

  /** True while runs overlap, when the cores have no idle time in which to warm a spare JVM. */
  synchronized boolean isCrowded() {
    return queue.stream().filter(turn -> turn.running).count() > 1;
  }

  private void awaitUntil(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Await.stopped();
    }
  }
}
