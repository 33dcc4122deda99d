package io.offsetlab.internal.subject;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Start;
import io.offsetlab.internal.history.Inbox;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.support.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The processes that run one subject: starts them, signals them and ends them. Thread-safe. */
public final class Processes implements AutoCloseable {
  public final Subject subject;
  public final SharedCounters counters;

  final RunTopics run;
  final Inbox inbox;
  final Secrets secrets;

  private final Map<String, String> connection;
  private final java.util.function.Consumer<String> printer;
  private final Path folder;
  private final Map<Integer, SubjectProcess> started = new HashMap<>();
  private int lastNumber;
  private int linesShown;
  private boolean closed;

  /** Numbers its processes from the one after {@code lastNumber}. */
  public Processes(
      Subject subject,
      RunTopics run,
      Map<String, String> connection,
      int lastNumber,
      Inbox inbox,
      java.util.function.Consumer<String> printer) {
    this.subject = subject;
    this.run = run;
    this.connection = new HashMap<>(connection);
    this.lastNumber = lastNumber;
    this.inbox = inbox;
    this.printer = printer;
    this.secrets =
        new Secrets(
            List.of(
                connection,
                run.plan.consumerConfig,
                run.plan.producerConfig,
                run.plan.program == null ? Map.of() : run.plan.program.env()));
    this.folder = run.cluster.workspace().newFolder("run");
    this.counters = SharedCounters.create(folder.resolve("counters"));
  }

  /** Starts a process and returns its number, unless the run is over. */
  public synchronized int start(Role role, int member, boolean skipsWorkTime) {
    if (closed || counters.stopping()) {
      return 0;
    }
    Duration workTime = skipsWorkTime || role == Role.PRODUCER ? Duration.ZERO : run.plan.workTime;
    int number = ++lastNumber;
    Path journal = folder.resolve("journal-" + number);
    Child child = subject.launch(!workTime.isZero());
    SubjectProcess process =
        new SubjectProcess(
            this, new Start(Event.now(), number, member, role, skipsWorkTime), child, journal);
    started.put(number, process);
    inbox.post(process.start);
    ChildConfig.Names names =
        new ChildConfig.Names(
            run.topicNames(), run.groupNames(), run.plan.retryTopics, run.output.name());
    child.send(
        new ChildConfig(
            number,
            member,
            journal.toString(),
            folder.resolve("counters").toString(),
            names,
            connection,
            workTime,
            run.plan.sink != null,
            run.plan.faults.stream().map(PlannedFault::spec).toList(),
            subject.task()));
    inbox.start("process-" + number, process::follow);
    return number;
  }

  public synchronized boolean isAlive(int number) {
    return started.containsKey(number) && started.get(number).child.isAlive();
  }

  /** SIGTERM now, and SIGKILL after the grace. */
  public synchronized void terminate(int number, Duration grace) {
    SubjectProcess process = requireNonNull(started.get(number));
    process.expectEnd(Death.TERMINATED, grace);
    process.child.terminate();
  }

  /** Asks every process to stop, and kills those that have not after the grace. */
  public synchronized void stop(Duration grace) {
    List<SubjectProcess> alive =
        started.values().stream().filter(process -> process.child.isAlive()).toList();
    alive.forEach(process -> process.expectEnd(Death.STOPPED, grace));
    counters.stop();
    alive.forEach(process -> subject.askToStop(process.child));
  }

  void show(SubjectProcess process) {
    Output output = process.child.output();
    for (String line = output.next(); line != null; line = output.next()) {
      synchronized (folder) {
        if (subject.showsOutput() && linesShown++ < Output.LINES_SHOWN) {
          printer.accept("[process " + process.start.process() + "] " + secrets.hide(line));
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    started.values().forEach(process -> process.child.close());
    Folders.delete(folder);
  }
}
