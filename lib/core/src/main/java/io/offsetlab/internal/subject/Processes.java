package io.offsetlab.internal.subject;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Role;
import io.offsetlab.internal.history.Event.Start;
import io.offsetlab.internal.history.Inbox;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Input;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.shipping.Cells;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.wire.Codec;
import io.offsetlab.internal.wire.FaultyNetwork;
import io.offsetlab.internal.wire.RequestFaults;
import io.offsetlab.internal.wire.WireWatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The processes that run one subject: starts them, signals them and ends them. Thread-safe. */
public final class Processes implements RequestFaults.Gate, AutoCloseable {
  public final Subject subject;
  public final SharedCounters counters;

  final RunTopics run;
  final Inbox inbox;
  final Secrets secrets;

  private final Map<String, String> connection;
  private final java.util.function.Consumer<String> printer;
  private final Path folder;
  private final Map<Integer, SubjectProcess> started = new HashMap<>();

  /** For each fault that fires in the proxy, how often the lab has done its part. */
  private final Map<Integer, Semaphore> releases = new ConcurrentHashMap<>();

  private @Nullable FaultyNetwork network;
  private final @Nullable EffectEndpoint endpoint;
  private final AtomicLong effectsInSink = new AtomicLong();
  private List<FaultSpec> faults;
  private int lastNumber;
  private int linesShown;
  private boolean closed;

  /** Numbers its processes from the one after {@code lastNumber}. */
  public Processes(
      Subject subject,
      RunTopics run,
      int lastNumber,
      Inbox inbox,
      java.util.function.Consumer<String> printer) {
    this.subject = subject;
    this.run = run;
    this.connection = run.cluster.backend().connection();
    this.lastNumber = lastNumber;
    this.faults = run.plan.faults.stream().map(PlannedFault::spec).toList();
    this.inbox = inbox;
    this.printer = printer;
    List<Map<String, ?>> settings =
        new ArrayList<>(List.of(connection, run.plan.consumerConfig, run.plan.producerConfig));
    Optional.ofNullable(run.plan.program).ifPresent(program -> settings.addAll(program.settings()));
    Optional.ofNullable(run.plan.sink).ifPresent(sink -> settings.add(sink.secrets()));
    this.secrets = new Secrets(settings);
    this.endpoint =
        run.plan.program == null
            ? null
            : new EffectEndpoint(run, inbox, number -> process(number).outside);
    this.folder = run.cluster.workspace().newFolder("run");
    this.counters = SharedCounters.create(folder.resolve("counters"));
  }

  /**
   * Has every process from now on reach Kafka through the proxy. Without a codec it counts sends.
   */
  public synchronized void useProxy(@Nullable Codec codec, List<PartitionOffsets> atTheStart) {
    network =
        new FaultyNetwork(
            requireNonNull(connection.get("bootstrap.servers")),
            new RequestFaults(faults, run.groupNames(), atTheStart, codec, inbox, this));
  }

  public synchronized Optional<FaultyNetwork> network() {
    return Optional.ofNullable(network);
  }

  /** No process that is started from now on meets a fault. */
  public synchronized void dropFaults() {
    faults = List.of();
  }

  /** Starts a process and returns its number, unless the run is over. */
  public synchronized int start(Role role, int member, boolean skipsWorkTime) {
    if (closed || counters.stopping()) {
      return 0;
    }
    Duration workTime = skipsWorkTime || role == Role.PRODUCER ? Duration.ZERO : run.plan.workTime;
    int number = ++lastNumber;
    Path journal = folder.resolve("journal-" + number);
    Map<String, String> way = new HashMap<>(connection);
    network().ifPresent(proxy -> way.put("bootstrap.servers", proxy.addressesFor(number)));
    ChildConfig config =
        new ChildConfig(
            number,
            member,
            journal.toString(),
            folder.resolve("counters").toString(),
            new ChildConfig.Names(
                run.topicNames(), run.groupNames(), run.plan.retryTopics, run.output.name()),
            way,
            workTime,
            run.plan.sink != null,
            run.plan.notesPoints,
            faults,
            subject.task());
    Child child =
        subject.launch(
            !workTime.isZero(),
            run.variables()
                .with("OFFSETLAB_BOOTSTRAP", requireNonNull(way.get("bootstrap.servers")))
                .with("OFFSETLAB_EFFECT", endpoint == null ? "" : endpoint.urlFor(number)));
    SubjectProcess process =
        new SubjectProcess(
            this, new Start(Event.now(), number, member, role, skipsWorkTime), child, config);
    started.put(number, process);
    inbox.post(process.start);
    if (run.plan.runsCommand()) {
      process.outside.startTimers();
    } else {
      child.send(config);
    }
    inbox.start("process-" + number, process::follow);
    return number;
  }

  @Override
  public void fire(int number, int fault) {
    SubjectProcess process = process(number);
    counters.claim(fault);
    if (faults.get(fault).action().isCrash()) {
      process.takeFromOutside(new Fired(Event.now(), number, fault));
    } else {
      inbox.post(new Fired(Event.now(), number, fault));
      Await.until(
          "the lab to do its part of a fault",
          run.plan.timeLimit,
          () -> counters.stopping() || releasesOf(fault).tryAcquire());
    }
  }

  @Override
  public void freeze(int number) {
    if (run.plan.runsCommand()) {
      process(number).child.freeze();
    }
  }

  @Override
  public Optional<WireWatch> watchOf(int number) {
    return process(number).watch;
  }

  /** A fault that comes once the work is over would prove nothing, so it is not fired then. */
  public void seenInSink(int number, List<RecordId> records) {
    long expected = run.plan.inputs().mapToLong(Input::count).sum();
    boolean anyLeft = effectsInSink.addAndGet(records.size()) != expected;
    process(number).outside.seenInSink(records, anyLeft);
  }

  /** Lets go whatever waits at a fault: a thread of the subject's, or its commit in the proxy. */
  public void release(Fired fired) {
    if (faults.get(fired.fault()).trigger() == Trigger.AT_COMMIT) {
      releasesOf(fired.fault()).release();
    } else {
      counters.release(process(fired.process()).start.member());
    }
  }

  private Semaphore releasesOf(int fault) {
    return releases.computeIfAbsent(fault, first -> new Semaphore(0));
  }

  private synchronized SubjectProcess process(int number) {
    return requireNonNull(started.get(number));
  }

  /** False too once the run is over, when nothing more is done to it. */
  @Override
  public synchronized boolean isAlive(int number) {
    return !counters.stopping()
        && started.containsKey(number)
        && started.get(number).child.isAlive();
  }

  /** SIGTERM or SIGINT now, and SIGKILL after the grace. */
  public void signal(int number, FaultSpec fault) {
    SubjectProcess process = process(number);
    process.expectEnd(
        fault.action() == Action.TERMINATE ? Death.TERMINATED : Death.INTERRUPTED, fault.length());
    process.child.signal(fault.action());
    process.outside.signalled();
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
          printer.accept(
              "[process " + process.start.process() + "] " + secrets.hide(Cells.locateAll(line)));
        }
      }
    }
  }

  @Override
  public void close() {
    counters.stop();
    // Outside the lock, for which one of the proxy's threads may be waiting.
    network().ifPresent(FaultyNetwork::close);
    closeChildren();
    if (endpoint != null) {
      endpoint.close();
    }
  }

  private synchronized void closeChildren() {
    closed = true;
    started.values().forEach(process -> process.child.close());
    Folders.delete(folder);
  }
}
