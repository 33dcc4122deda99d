package io.offsetlab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.explore.Search;
import io.offsetlab.internal.plan.ConsumerFile;
import io.offsetlab.internal.plan.Input;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Settings;
import io.offsetlab.internal.report.Result;
import io.offsetlab.internal.run.Observer;
import io.offsetlab.internal.run.Preparation;
import io.offsetlab.internal.support.Words;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The description of a run. Immutable: each step returns a copy, so one base can be varied in many
 * ways. A repeated step replaces the earlier one, except {@link #fault}, {@link #alsoGroup} and
 * {@code records} for a further topic, which add.
 *
 * <pre>{@code
 * Run run = lab.experiment("synchronous loop")
 *     .records(3000).consumerConfig("max.poll.records", 10)
 *     .consumer(loop).fault(Fault.halt().afterRecords(40)).run();
 * }</pre>
 */
public final class Experiment {
  private final Lab lab;
  private final Plan plan;

  Experiment(Lab lab, Plan plan) {
    this.lab = lab;
    this.plan = plan;
  }

  private Experiment with(java.util.function.Consumer<Plan> change) {
    Plan copy = plan.copy();
    change.accept(copy);
    return new Experiment(lab, copy);
  }

  /** The same experiment under another name. */
  public Experiment named(String name) {
    return with(next -> next.name = Limits.text("An experiment's name", name));
  }

  /**
   * So many numbered records, 100 by default. Record i goes to partition i mod n, with i as key and
   * value.
   */
  public Experiment records(int count) {
    return withFirstInput(Input.numbered(count));
  }

  /**
   * Your own records, with String or byte[] keys and values, and any headers. Their topic is
   * ignored.
   */
  public Experiment records(List<? extends ProducerRecord<?, ?>> records) {
    return withFirstInput(Input.of(records));
  }

  private Experiment withFirstInput(Input input) {
    return with(next -> next.input = input).with(next -> next.inputIsFixed = true);
  }

  /** Another input topic, with a fixed name, so many numbered records and the same partitions. */
  public Experiment records(String topic, int count) {
    return withInput(topic, Input.numbered(count));
  }

  /** Another input topic, with a fixed name and your own records. */
  public Experiment records(String topic, List<? extends ProducerRecord<?, ?>> records) {
    return withInput(topic, Input.of(records));
  }

  private Experiment withInput(String topic, Input input) {
    Map<String, Input> inputs = new LinkedHashMap<>(plan.otherInputs);
    inputs.put(Limits.topicName(topic), input);
    return with(next -> next.otherInputs = inputs);
  }

  /** Another of a program's groups to judge, on whichever inputs it reads. Each call adds one. */
  public Experiment alsoGroup(String name) {
    Stream<String> added = Stream.of(Limits.text("group", name));
    return with(
        next -> next.otherGroups = Stream.concat(plan.otherGroups.stream(), added).toList());
  }

  /** The topic's partitions; 1 by default. */
  public Experiment partitions(int count) {
    return with(
        next -> next.partitions = Limits.between("partitions", count, 1, Limits.PARTITIONS));
  }

  /** The topic's replication factor; by default one replica on each broker, up to three. */
  public Experiment replicas(int count) {
    return with(next -> next.replicas = Limits.between("replicas", count, 1, Short.MAX_VALUE));
  }

  /** So many processes run the consumer from the start; 1 by default. */
  public Experiment members(int count) {
    return with(next -> next.members = Limits.between("members", count, 1, Limits.MEMBERS));
  }

  /**
   * The time that processing a record takes; none by default. If a busy machine makes a record take
   * longer, the thread's next record makes up for it, unless the thread has polled in between.
   */
  public Experiment workTime(Duration time) {
    return with(next -> next.workTime = Limits.duration("workTime", time));
  }

  /** A consumer setting. The rest are Kafka's defaults, except auto.offset.reset=earliest. */
  public Experiment consumerConfig(String key, Object value) {
    return with(
        next -> {
          next.consumerConfig = Settings.CONSUMER.with(plan.consumerConfig, key, value);
          next.resetIsFromFile &= !key.equals("auto.offset.reset");
        });
  }

  /** The settings in a consumer.properties. Its addresses, group and credentials are set aside. */
  public Experiment consumerConfig(Path file) {
    return with(next -> ConsumerFile.applyTo(next, file));
  }

  /** A setting for the producer loop, and for {@link Work#clientProperties()}. */
  public Experiment producerConfig(String key, Object value) {
    return with(
        next -> next.producerConfig = Settings.PRODUCER.with(plan.producerConfig, key, value));
  }

  /** A setting for the topic, such as min.insync.replicas. */
  public Experiment topicConfig(String key, Object value) {
    return with(next -> next.topicConfig = Settings.TOPIC.with(plan.topicConfig, key, value));
  }

  /**
   * A fixed topic in place of a fresh one. It is emptied first, and runs that share it take turns.
   */
  public Experiment topic(String name) {
    return with(next -> next.topic = Limits.topicName(name));
  }

  /**
   * A fixed group in place of a fresh one. It is deleted first, and runs that share it take turns.
   */
  public Experiment group(String name) {
    return with(next -> next.group = Limits.text("group", name));
  }

  /** Topics to which a program sends a record for another try. Processing it there counts. */
  public Experiment retryTopics(String... names) {
    return with(next -> next.retryTopics = topicNames(names));
  }

  /** Topics for records that are given up on. One that is found there is skipped, not lost. */
  public Experiment deadLetterTopics(String... names) {
    return with(next -> next.deadLetterTopics = topicNames(names));
  }

  private static List<String> topicNames(String... names) {
    return Stream.of(names).map(Limits::topicName).distinct().toList();
  }

  /** The poll loop to test. It replaces any program. */
  public Experiment consumer(ConsumerLoop loop) {
    return withLoop(loop);
  }

  /**
   * A poll loop for a share group, in place of any other loop or program. A record that it rejects
   * is skipped, and one that the broker gives up on is lost.
   */
  public Experiment shareConsumer(ShareConsumerLoop loop) {
    return withLoop(loop);
  }

  /**
   * A setting for the share group, such as share.record.lock.duration.ms or
   * share.delivery.count.limit.
   */
  public Experiment shareGroupConfig(String key, Object value) {
    return with(
        next ->
            next.shareGroupConfig = Settings.SHARE_GROUP.with(plan.shareGroupConfig, key, value));
  }

  private Experiment withLoop(Serializable loop) {
    requireNonNull(
        loop,
        "The loop is null. If its cell has not run, or a type that it uses was declared"
            + " again, rerun that cell.");
    return with(next -> next.consumer = loop).with(next -> next.program = null);
  }

  /** The program to test. It replaces any loop. */
  public Experiment program(Program program) {
    return with(next -> next.program = program.spec()).with(next -> next.consumer = null);
  }

  /** The send loop to test. With a consumer too, it runs first and the verdict covers both. */
  public Experiment producer(ProducerLoop loop) {
    return with(next -> next.producer = requireNonNull(loop, "loop"));
  }

  /** Judges the run by what the real sink holds at the end. */
  public Experiment sink(Sink sink) {
    return with(next -> next.sink = sink.spec());
  }

  /** Adds a fault. */
  public Experiment fault(Fault fault) {
    Stream<PlannedFault> all = Stream.concat(plan.faults.stream(), Stream.of(fault.planned()));
    return with(next -> next.faults = all.toList());
  }

  /** A step to run once the records are written, before the first process starts. */
  public Experiment beforeStart(Step step) {
    return with(next -> next.beforeStart = requireNonNull(step, "step"));
  }

  /** A step to run once, between the first death of a consumer and its replacement. */
  public Experiment beforeRestart(Step step) {
    return with(next -> next.beforeRestart = requireNonNull(step, "step"));
  }

  /** Runs the loop on another kafka-clients, such as "4.1.1", from the local Maven repository. */
  public Experiment clientVersion(String version) {
    if (!version.matches("[3-9]\\.\\d+\\.\\d+")) {
      throw new IllegalArgumentException(
          "\"%s\" is not a version of kafka-clients from 3.0.0 on. Write it in full, such as 4.1.1."
              .formatted(version));
    }
    return with(next -> next.clientVersion = version);
  }

  /**
   * False keeps the work time in a replacement started after the last fault, which otherwise skips
   * it.
   */
  public Experiment fastDrain(boolean fast) {
    return with(next -> next.fastDrain = fast);
  }

  /**
   * False waits out a dead member's session timeout, as in real life, instead of removing it at
   * once.
   */
  public Experiment removeDeadMembers(boolean remove) {
    return with(next -> next.removeDeadMembers = remove);
  }

  /**
   * False leaves a program's group with no first commit, so that its own auto.offset.reset decides
   * where it starts. True gives a loop's group a commit of 0 too.
   */
  public Experiment startAtZero(boolean atZero) {
    return with(next -> next.startAtZero = atZero);
  }

  /**
   * True holds a loop's first batch back until its auto-commit timer fires, so that the timer is
   * next due one interval into the work on any machine. That firing commits the offset at which the
   * loop starts, and counts like any other commit. It needs one member and an interval of at most
   * 10 s, and does nothing if auto-commit is off.
   */
  public Experiment startOnCommitTimer(boolean onTimer) {
    return with(next -> next.startOnCommitTimer = onTimer);
  }

  /** How long nothing must advance before unprocessed records are judged; 5 s by default. */
  public Experiment quietTime(Duration time) {
    return with(next -> next.quietTime = Limits.duration("quietTime", time));
  }

  /**
   * How many runs of a sweep, an exploration or a comparison go at a time. For a loop the default
   * comes from the cores and the memory. Programs take turns unless this is given, as they may hold
   * a port or a database; then each gets brokers of its own. Runs that share a sink always take
   * turns.
   */
  public Experiment parallelism(int runs) {
    return with(
        next -> next.parallelism = Limits.between("parallelism", runs, 1, Limits.PARALLELISM));
  }

  /** When to give up on a run that is still going; 10 minutes by default. */
  public Experiment timeLimit(Duration time) {
    return with(next -> next.timeLimit = Limits.duration("timeLimit", time))
        .with(next -> next.connectLimit = time);
  }

  /**
   * Runs it on a fresh topic and group, and accounts for every record.
   *
   * @throws IllegalArgumentException before anything starts, if the settings are impossible
   * @throws LabException if the loop never reads the topic, Kafka fails, or the thread is
   *     interrupted
   */
  public Run run() {
    return Displays.live(plan.name, this::run, run -> run.verdict().name());
  }

  Run run(Observer observer) {
    Preparation prepared = new Preparation(plan);
    var history =
        prepared.run(
            lab.sharedCluster(), (step, steps) -> step.run(new Stage(lab, steps)), observer);
    return new Run(Result.of(history));
  }

  /**
   * Runs it once for each point from {@code first} to {@code last}, with the fault after that many
   * records. A producer's fault goes after that many sends, and a network fault at that request.
   * One that was given a trigger that counts, such as beforeRecord or atCommit, keeps that kind. A
   * sweep tries one side of one kind of point; {@link #explore()} tries them all.
   */
  public Sweep sweep(Fault fault, int first, int last) {
    Limits.atLeast("A sweep's first point", first, 1);
    Limits.between("A sweep's last point", last, first, first + Limits.SWEEP_POINTS - 1);
    List<Fault> faults =
        IntStream.rangeClosed(first, last).mapToObj(n -> fault.at(n, plan)).toList();
    List<Run> runs = Batch.run(plan.name, faults.stream().map(this::fault).toList(), "point");
    return new Sweep(plan.name, first, faults, runs);
  }

  /**
   * Looks for the fault that loses a record. It runs once with no fault, and then tries kills,
   * exceptions, SIGTERM, failed commits, rebalances and outages at the points that that run passed.
   * It takes about a minute, or as long as it takes to try each kind once. An interrupt, such as a
   * notebook's stop button, ends it early and keeps what it has found.
   */
  public Exploration explore() {
    return search(null);
  }

  /**
   * As {@link #explore()}, but it starts no new point once the budget is spent. Runs under way, and
   * those that confirm a failure, go on past it.
   */
  public Exploration explore(Duration budget) {
    return search(Limits.duration("The budget", budget));
  }

  private Exploration search(@Nullable Duration budget) {
    PlanCheck.check(plan);
    if (!plan.consumes()) {
      throw new IllegalArgumentException(
          "explore() is for consumers, and this experiment has none. For a producer, use"
              + " .sweep(...).");
    }
    try (SpareLabs labs = new SpareLabs()) {
      return Displays.live(
          plan.name,
          observer ->
              new Exploration(
                  Search.run(
                      plan,
                      lab.cluster().backend(),
                      budget,
                      (each, shown) -> labs.run(new Experiment(lab, each), shown).result(),
                      observer)),
          found -> found.account().outcome().replaceFirst("\\.$", ""));
    }
  }

  Lab lab() {
    return lab;
  }

  Plan plan() {
    return plan;
  }

  @Override
  public String toString() {
    return "Experiment \"%s\": %s".formatted(plan.name, Words.count(plan.input.count(), "record"))
        + plan.faults.stream().map(fault -> ", " + fault.describe()).collect(joining());
  }
}
