package io.offsetlab.internal.experiment;

import io.offsetlab.Stage;
import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.cluster.Backend;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.history.SinkContents;
import io.offsetlab.internal.history.StoredLog;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.shipping.Packer;
import io.offsetlab.internal.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a plan, from an empty topic to its finished history. */
public final class Trial {
  private final Plan plan;
  private final Observer observer;
  private final Packer.@Nullable Packed consumer;
  private final Packer.@Nullable Packed producer;
  private Optional<StoredLog> stored = Optional.empty();

  /**
   * Checks the plan and packs its loops, so that whatever is impossible is refused before anything
   * starts.
   */
  public Trial(Plan plan, Observer observer) {
    PlanCheck.check(plan);
    this.plan = plan;
    this.observer = observer;
    this.consumer =
        plan.consumer == null
            ? null
            : Packer.pack(plan.consumer, plan.consumerConfig, plan.producerConfig);
    this.producer =
        plan.producer == null ? null : Packer.pack(plan.producer, Map.of(), plan.producerConfig);
  }

  public History run(Site site, Function<Arena, Stage> stages) {
    Cluster cluster = site.cluster();
    checkBackend(cluster);
    Chronicle chronicle =
        new Chronicle(
            new Secrets(
                List.of(
                    cluster.backend().connection(),
                    plan.consumerConfig,
                    plan.producerConfig,
                    plan.program == null ? Map.of() : plan.program.env())));
    plan.notices.forEach(notice -> chronicle.add(Kind.NOTE, 0, notice));
    if (plan.program != null && !plan.consumerConfig.isEmpty()) {
      chronicle.add(
          Kind.NOTE, 0, "A program keeps its own settings, so consumerConfig was not applied.");
    }
    Optional<Subject> sender =
        Optional.ofNullable(producer)
            .map(
                packed ->
                    loop(
                        site,
                        packed,
                        new Orders.Produce(packed.shipment(), plan.records, plan.partitions)));
    Optional<Subject> reader =
        plan.program != null
            ? Optional.of(new Subject.Watched(plan.program))
            : Optional.ofNullable(consumer)
                .map(packed -> loop(site, packed, new Orders.Consume(packed.shipment())));
    Runnable endTurn = site.takeTurn(plan);
    try (Arena arena = new Arena(site, plan, chronicle, stages)) {
      observer.status("preparing the brokers and the topic");
      cluster.brokers().heal();
      sender.or(() -> reader).orElseThrow().prepare(site);
      site.warmUp();
      arena.create();
      Runnable stopListening = cluster.brokers().listen(arena::record);
      try {
        return runPhases(arena, sender, reader);
      } finally {
        stopListening.run();
      }
    } finally {
      endTurn.run();
    }
  }

  private void checkBackend(Cluster cluster) {
    Backend backend = cluster.backend();
    if (!backend.isOwn() && !plan.fixedNames().isEmpty()) {
      throw backend.refusal(
          "use the fixed names "
              + plan.fixedNames()
              + ", which might be someone else's and would be deleted");
    }
    if (!backend.isOwn() && plan.program != null) {
      throw backend.refusal(
          "run a program, which might join or write to someone else's groups and topics");
    }
    for (PlannedFault fault : plan.faults) {
      if (fault.spec().action().isNetwork() && backend.network().isEmpty()) {
        throw backend.refusal("make the network fault \"" + fault.describe() + "\"");
      }
    }
    Limits.between(
        "replicas, on this lab,", Math.max(1, plan.replicas), 1, cluster.brokers().ids().size());
  }

  private Subject loop(Site site, Packer.Packed packed, Orders.Task task) {
    Path clients =
        plan.clientVersion == null
            ? ClientJars.own()
            : ClientJars.of(plan.clientVersion, site.cluster().workspace().folder());
    return new Subject.Loop(task, Launcher.Classpath.of(clients, packed.classpath()));
  }

  private History runPhases(Arena arena, Optional<Subject> sender, Optional<Subject> reader) {
    SinkReader sink = plan.sink == null ? null : new SinkReader(arena, plan.sink);
    if (sink != null) {
      sink.reset();
    }
    if (reader.isEmpty()) {
      return history(arena, produce(arena, sender.orElseThrow()), Optional.empty());
    }
    try (CommitFeed commits = new CommitFeed(arena)) {
      if (plan.program != null) {
        arena.commitStart();
      }
      Ending produced = sender.isPresent() ? produce(arena, sender.get()) : seed(arena);
      Ending consumed = consume(arena, reader.get(), commits, sink);
      return history(
          arena,
          produced == Ending.DRAINED ? consumed : produced,
          Optional.ofNullable(sink).map(SinkReader::read));
    }
  }

  private Ending seed(Arena arena) {
    observer.status("writing " + Words.count(plan.records, "record"));
    arena.seed();
    arena.perform(plan.beforeStart, "before the start");
    return Ending.DRAINED;
  }

  private Ending produce(Arena arena, Subject subject) {
    arena.perform(plan.beforeStart, "before the start");
    observer.status("sending");
    Ending ending;
    try (Crew crew =
        new Crew(
            arena,
            subject,
            plan.producerFaults(),
            ProducerPhase.connection(arena.cluster().backend()),
            observer)) {
      ending = new ProducerPhase(arena, crew).run(() -> offerFrame(arena, () -> {}));
    }
    subject.prepare(arena.site());
    observer.status("reading the log back");
    stored = Optional.of(ProducerPhase.readBack(arena));
    arena.producerHasWritten();
    return ending;
  }

  private Ending consume(
      Arena arena, Subject subject, CommitFeed commits, @Nullable SinkReader sink) {
    Brokers brokers = arena.cluster().brokers();
    arena.scan();
    observer.status("starting the " + subject.noun());
    Ending ending;
    try (Crew crew =
        new Crew(
            arena,
            subject,
            plan.consumerFaults(),
            arena.cluster().backend().connection(),
            observer)) {
      Runnable refresh =
          () -> {
            if (brokers.ids().stream().allMatch(brokers::isRunning)) {
              commits.refresh();
            }
          };
      ending =
          new ConsumerPhase(arena, subject, crew, commits, sink)
              .run(
                  () -> {
                    if (crew.tally().firstBatch() != 0) {
                      offerFrame(arena, refresh);
                    }
                  });
    }
    brokers.heal();
    arena.scan();
    arena.forgetCompacted();
    commits.refresh();
    return ending;
  }

  private void offerFrame(Arena arena, Runnable refresh) {
    if (observer.wantsFrame()) {
      refresh.run();
      observer.frame(history(arena, Ending.RUNNING, Optional.empty()));
    }
  }

  private History history(Arena arena, Ending ending, Optional<SinkContents> sink) {
    List<PartitionOffsets> offsets = ending == Ending.RUNNING ? List.of() : arena.offsets();
    return arena
        .chronicle()
        .history(Setups.of(arena), arena.expected(), plan.faults, offsets, ending, sink, stored);
  }
}
