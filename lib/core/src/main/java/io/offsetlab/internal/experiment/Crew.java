package io.offsetlab.internal.experiment;

import io.offsetlab.LabException;
import io.offsetlab.internal.child.FaultSpec.Action;
import io.offsetlab.internal.child.Lifeline;
import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.journal.Tally;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.AwakeClock;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The processes of one phase of a run: starts them, reads their journals and output, and ends them.
 */
final class Crew implements AutoCloseable {
  private static final int OUT_OF_MEMORY = 3;
  private static final int KILLED = 137;

  private final Arena arena;
  private final Chronicle chronicle;
  private final Subject subject;
  private final List<PlannedFault> faults;
  private final Map<String, String> connection;
  private final Observer observer;
  private final Path folder;
  private final Tally tally;
  private final AwakeClock clock = new AwakeClock();
  private final List<Life> alive = new ArrayList<>();
  private int linesShown;

  Crew(
      Arena arena,
      Subject subject,
      List<PlannedFault> faults,
      Map<String, String> connection,
      Observer observer) {
    this.arena = arena;
    this.chronicle = arena.chronicle();
    this.subject = subject;
    this.faults = faults;
    this.connection = new HashMap<>(connection);
    this.observer = observer;
    this.folder = arena.cluster().workspace().newFolder("run");
    this.tally = Tally.create(folder.resolve("tally"));
  }

  /** The time since the phase began. */
  Duration now() {
    return clock.elapsed();
  }

  Tally tally() {
    return tally;
  }

  List<Life> alive() {
    return List.copyOf(alive);
  }

  PlannedFault faultOf(Event firing) {
    return faults.get((int) firing.offset());
  }

  Life start(String role, int member, Duration workTime) {
    int number = chronicle.nextProcessNumber();
    Path journal = folder.resolve("journal-" + number);
    Life life = new Life(number, member, subject.launch(arena, !workTime.isZero()), journal);
    alive.add(life);
    chronicle.add(Kind.START, number, role);
    List<String> topics =
        Stream.concat(Stream.of(arena.topic().name()), arena.plan().retryTopics.stream()).toList();
    life.child.send(
        new Orders(
            number,
            member,
            journal.toString(),
            folder.resolve("tally").toString(),
            topics,
            arena.output().name(),
            arena.group().name(),
            connection,
            workTime,
            faults.stream().map(PlannedFault::spec).toList(),
            subject.task()));
    return life;
  }

  /**
   * Passes on each process's new events, and returns the processes that have ended since the last
   * call.
   */
  List<Life> read(BiConsumer<Life, Event> listener) {
    arena.site().checkOpen();
    arena.cluster().backend().checkAlive();
    List<Life> ended = new ArrayList<>();
    for (Life life : alive()) {
      // Asked first: whatever a dead process wrote is then sure to be read.
      boolean dead = !life.child.isAlive();
      life.drain(event -> listener.accept(life, event));
      if (dead) {
        life.child.output().awaitEnd();
        alive.remove(life);
        ended.add(life);
      } else if (life.killAt != null && now().compareTo(life.killAt) > 0) {
        life.fate = "was killed, as it had not stopped within its grace period";
        life.child.kill();
      }
      show(life);
      if (dead) {
        bury(life);
      }
    }
    return ended;
  }

  /** A program's log is kept for messages only: it is long, and not what the reader is editing. */
  private void show(Life life) {
    for (String line = life.child.output().next();
        line != null;
        line = life.child.output().next()) {
      if (subject instanceof Subject.Loop && linesShown++ < Output.LINES_SHOWN) {
        observer.printed("[process " + life.number + "] " + chronicle.secrets().hide(line));
      }
    }
  }

  private void bury(Life life) {
    life.child.close();
    int status = life.child.exitStatus();
    String tail = life.child.output().tail();
    if (status == Lifeline.JOURNAL_FAILED && tail.contains("Cannot write")) {
      throw new LabException(
          "Process "
              + life.number
              + " could not write its journal, so the run cannot be judged. The disk is probably"
              + " full; free some space under "
              + Folders.temporary()
              + ".\n"
              + tail);
    }
    long lines = life.child.output().lineCount();
    if (subject instanceof Subject.Loop
        && linesShown >= Output.LINES_SHOWN
        && lines > Output.LINES_SHOWN) {
      chronicle.add(
          Kind.NOTE,
          life.number,
          "Process "
              + life.number
              + " flooded its output with "
              + Words.count(lines, "line")
              + "; only a run's first "
              + Output.LINES_SHOWN
              + " are shown.");
    }
    String fate = fate(life, status, tail);
    chronicle.add(Kind.EXIT, life.number, fate);
    boolean expected =
        life.doom != null
            || tally.stopping()
            || (subject instanceof Subject.Loop && (status == 0 || status == 1));
    if (!expected || status == OUT_OF_MEMORY) {
      chronicle.add(
          Kind.NOTE, life.number, "Process " + life.number + " " + fate + "." + lastOutput(life));
    }
    life.fate = fate;
  }

  private String fate(Life life, int status, String tail) {
    if (!life.fate.isEmpty()) {
      return life.fate;
    }
    if (status == OUT_OF_MEMORY && tail.contains("OutOfMemoryError")) {
      return "ran out of memory (OutOfMemoryError; the heap is "
          + Launcher.HEAP_MEGABYTES
          + " MB unless a program's jvmOptions raise it)";
    }
    if (life.doom != null) {
      Action action = life.doom.spec().action();
      return action == Action.HALT
          ? "was halted"
          : action == Action.KILL ? "was killed" : "stopped on SIGTERM";
    }
    if (tally.stopping()) {
      return "was stopped by the lab";
    }
    if (subject instanceof Subject.Loop && status <= 1) {
      return status == 0 ? "returned from its loop" : "ended on an exception";
    }
    return status == KILLED
        ? "died with status 137, as from SIGKILL"
        : "exited with status " + status;
  }

  /** For the end of a message: the process's own stack trace and last output. */
  String lastOutput(Life life) {
    String tail = life.child.output().tail();
    String trace = life.trace.isEmpty() ? "" : "\n" + life.trace;
    return chronicle.secrets().hide(trace + (tail.isBlank() ? "" : "\nIts last output:\n" + tail));
  }

  /** Asks every process to stop, and kills those that have not after {@code grace}. */
  void stop(Duration grace, BiConsumer<Life, Event> listener) {
    chronicle.add(Kind.STOP, 0, "");
    tally.stop();
    for (Life life : alive) {
      life.killAt = now().plus(grace);
      if (subject instanceof Subject.Watched) {
        life.child.terminate();
      }
    }
    while (!alive.isEmpty()) {
      read(listener);
      Await.pause(Duration.ofMillis(2));
    }
  }

  /** Lets the process that waits at a fault go on. */
  void release(Event firing) {
    tally.release((int) firing.offset());
  }

  @Override
  public void close() {
    alive.forEach(life -> life.child.close());
    Folders.delete(folder);
  }
}
