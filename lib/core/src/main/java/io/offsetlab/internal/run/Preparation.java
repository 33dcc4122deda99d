package io.offsetlab.internal.run;

import io.offsetlab.internal.cluster.Backend;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.cluster.ShareGroups;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlanCheck;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.SinkSpec;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.shipping.Packer;
import io.offsetlab.internal.subject.ClientJars;
import io.offsetlab.internal.subject.Launcher;
import io.offsetlab.internal.subject.LoopSubject;
import io.offsetlab.internal.subject.ProgramSubject;
import io.offsetlab.internal.subject.Subject;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks a plan and packs its loops, so that whatever is impossible is refused before anything
 * starts.
 */
public final class Preparation {
  final Plan plan;
  private final Packer.@Nullable Packed consumer;
  private final Packer.@Nullable Packed producer;

  public Preparation(Plan plan) {
    PlanCheck.check(plan);
    this.plan = plan;
    this.consumer =
        plan.consumer == null
            ? null
            : Packer.pack(plan.consumer, plan.consumerConfig, plan.producerConfig);
    this.producer =
        plan.producer == null ? null : Packer.pack(plan.producer, Map.of(), plan.producerConfig);
  }

  /** Waits for the plan's turn, and runs it. */
  public History run(SharedCluster shared, Steps.Staging staging, Observer observer) {
    checkBackend(shared.cluster());
    Turns.Turn turn = shared.turns.take(sharedNames(), runsAlone());
    try (turn;
        Runner runner = new Runner(this, shared, staging, observer)) {
      return runner.run();
    }
  }

  /** False if two runs of this plan would take turns. */
  public boolean overlapsItself() {
    return plan.mayRunApart() || (sharedNames().isEmpty() && !runsAlone());
  }

  private Set<String> sharedNames() {
    Set<String> names = new HashSet<>(plan.fixedNames());
    if (hasOwnClients()) {
      names.add("topics, groups and transactions under names of the subject's own");
    }
    names.addAll(plan.sink == null ? List.of() : plan.sink.places());
    return names;
  }

  private boolean runsAlone() {
    boolean mayShareSink =
        plan.sink != null
            && !(plan.sink.source() instanceof SinkSpec.OutputTopic)
            && plan.sink.places().isEmpty();
    return mayShareSink
        || plan.producer != null
        || plan.faults.stream().anyMatch(fault -> fault.step() != null);
  }

  /** True if the subject may use topics, groups or transactions that the lab did not name. */
  boolean hasOwnClients() {
    return plan.program != null
        || producer != null
        || (consumer != null && consumer.makesClients());
  }

  Optional<Subject> producer(SharedCluster shared) {
    return Optional.ofNullable(producer)
        .map(
            packed ->
                loop(
                    shared,
                    packed,
                    new ChildConfig.Produce(
                        packed.shipment(), plan.input.count(), plan.partitions)));
  }

  Optional<Subject> consumer(SharedCluster shared, RunTopics run) {
    int firstConsumer = producer == null ? 1 : 2;
    int onTimer = plan.startsOnCommitTimer() ? firstConsumer : 0;
    return plan.program != null
        ? Optional.of(new ProgramSubject(plan.program, run))
        : Optional.ofNullable(consumer)
            .map(
                packed ->
                    loop(shared, packed, new ChildConfig.Consume(packed.shipment(), onTimer)));
  }

  private Subject loop(SharedCluster shared, Packer.Packed packed, ChildConfig.Task task) {
    Path clients =
        plan.clientVersion == null
            ? ClientJars.own()
            : ClientJars.of(plan.clientVersion, shared.cluster().workspace().folder());
    if (clients.getFileName().toString().matches("kafka-clients-3\\.[0-6]\\..*")
        && plan.consumerConfig.containsKey("group.protocol")) {
      throw new IllegalArgumentException(
          clients.getFileName()
              + " would ignore group.protocol. Use .clientVersion(\"4.1.1\"), or leave it out.");
    }
    return new LoopSubject(
        task, Launcher.Classpath.of(clients, packed.classpath()), shared.launcher);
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
    if (plan.hasShareLoop()) {
      ShareGroups.checkSupport(backend);
    }
    if (plan.runsCommand() && !backend.allowsProxy()) {
      throw backend.refusal("watch a command, which it does through its proxy");
    }
    for (PlannedFault fault : plan.faults) {
      if (fault.spec().needsProxy() && !backend.allowsProxy()) {
        throw backend.refusal("make the network fault \"" + fault.describe() + "\"");
      }
    }
    Limits.between(
        "replicas, on this lab,", Math.max(1, plan.replicas), 1, cluster.brokers().ids().size());
  }
}
