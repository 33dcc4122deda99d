package io.offsetlab.internal.subject;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.LabException;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.CommitSite;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Exit;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Sharing;
import io.offsetlab.internal.history.Event.Start;
import io.offsetlab.internal.history.Event.Threw;
import io.offsetlab.internal.journal.JournalReader;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.probe.Lifeline;
import io.offsetlab.internal.probe.OutsideProbe;
import io.offsetlab.internal.shipping.Cells;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.wire.WireWatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One process of a run. A thread of its own follows its journal and output until it has ended. */
final class SubjectProcess {
  private static final Duration STEP = Duration.ofMillis(3);
  private static final long TICK_NANOS = Duration.ofMillis(50).toNanos();
  private static final long ARCHIVE_NANOS = Duration.ofSeconds(15).toNanos();
  private static final int OUT_OF_MEMORY = 3;

  final Start start;
  final Child child;
  final OutsideProbe outside;
  final Optional<WireWatch> watch;
  private final Processes all;
  private final JournalReader journal;

  /** How it will have ended, if the lab knows better than its exit status. */
  private volatile @Nullable Death death;

  private volatile long killAt = Long.MAX_VALUE;

  private long lastTick;

  SubjectProcess(Processes all, Start start, Child child, ChildConfig config) {
    this.all = all;
    this.outside = new OutsideProbe(config, all.counters, this::takeFromOutside);
    this.watch =
        Optional.of(
                new WireWatch(
                    start.process(),
                    config.names().topics(),
                    config.names().group(),
                    all.inbox::post,
                    outside::commitAcknowledged))
            .filter(any -> all.run.plan.runsCommand());
    this.start = start;
    this.child = child;
    this.journal = new JournalReader(Path.of(config.journal()));
  }

  /** Notes that it has been asked to end, and has it killed if it has not after {@code grace}. */
  void expectEnd(Death as, Duration grace) {
    death = requireNonNullElse(death, as);
    killAt = Math.min(killAt, Event.now() + grace.toNanos());
  }

  /**
   * After a crash, returns once it is dead. That is timed only then, as it worked until the signal
   * came.
   */
  synchronized void takeFromOutside(Event event) {
    Event inspected = inspect(event);
    all.inbox.post(
        inspected instanceof Fired fired
            ? new Fired(Event.now(), fired.process(), fired.fault())
            : inspected);
  }

  void follow() {
    boolean dead = false;
    while (!dead) {
      Await.pause(STEP);
      // Asked first: whatever a dead process wrote is then sure to be read.
      dead = !child.isAlive();
      for (List<Event> events = journal.read(); !events.isEmpty(); events = journal.read()) {
        events.replaceAll(this::inspect);
        all.inbox.post(events);
      }
      if (dead) {
        child.kill();
        child.output().awaitEnd();
      } else if (all.counters.isArchiving(start.process())) {
        if (Event.now() - ARCHIVE_NANOS > killAt) {
          child.kill();
        }
      } else if (Event.now() > killAt) {
        death = death == Death.STOPPED ? Death.KILLED_AT_STOP : Death.KILLED_AFTER_GRACE;
        child.kill();
      }
      if (!dead && Event.now() - lastTick > TICK_NANOS) {
        lastTick = Event.now();
        watch.ifPresent(WireWatch::tick);
      }
      all.show(this);
    }
    outside.end();
    child.close();
    synchronized (this) {
      all.inbox.post(exit());
    }
  }

  private Event inspect(Event event) {
    if (event instanceof Fired fired) {
      Action action = all.run.plan.faults.get(fired.fault()).spec().action();
      if (action.isCrash()) {
        death = action == Action.HALT ? Death.HALTED : Death.KILLED;
        outside.end();
        child.kill();
      }
    } else if (event instanceof Sharing sharing) {
      all.run.shares.prepare(sharing.group()).ifPresent(all.inbox::post);
      all.counters.groupIsReady(start.member());
    } else if (event instanceof CommitSite site) {
      return new CommitSite(
          site.time(),
          site.process(),
          all.secrets.hide(Cells.locate(site.line())),
          site.inListener());
    }
    return event instanceof Threw threw
        ? new Threw(threw.time(), threw.process(), all.secrets.hide(Cells.locateAll(threw.trace())))
        : event;
  }

  private Exit exit() {
    int status = child.exitStatus();
    String tail = all.secrets.hide(Cells.locateAll(child.output().tail()));
    if (status == Lifeline.JOURNAL_FAILED && tail.contains("Cannot write")) {
      throw new LabException(
          "Process "
              + start.process()
              + " could not write its journal, so the run cannot be judged. The disk is probably"
              + " full; free some space under "
              + Folders.temporary()
              + ".\n"
              + tail);
    }
    Death how =
        status == OUT_OF_MEMORY && tail.contains("OutOfMemoryError")
            ? Death.OUT_OF_MEMORY
            : requireNonNullElse(death, all.subject.deathOf(status));
    long lines = child.output().lineCount();
    return new Exit(
        Event.now(),
        start.process(),
        how,
        status,
        tail,
        all.subject.showsOutput() && lines > Output.LINES_SHOWN ? lines : 0);
  }
}
