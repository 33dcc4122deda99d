package io.offsetlab.internal.plan;

import io.offsetlab.internal.child.FaultSpec;
import io.offsetlab.internal.child.FaultSpec.Action;
import io.offsetlab.internal.child.FaultSpec.Trigger;
import io.offsetlab.internal.journal.Tally;
import io.offsetlab.internal.support.Words;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Refuses settings that cannot work together. */
public final class PlanCheck {
  private PlanCheck() {}

  public static void check(Plan plan) {
    refuseIf(
        !plan.consumes() && plan.producer == null,
        "This experiment has nothing to run. Add .consumer(loop), .program(program) or"
            + " .producer(loop).");
    refuseIf(
        plan.records == 0 && !plan.hasSteps(),
        "This experiment has no records. Use .records(n) with n of 1 or more, or write some in"
            + " .beforeStart(step).");
    refuseIf(
        plan.producer != null && !plan.supplied.isEmpty(),
        "A producer loop sends numbered records. Use .records(n) with it, not a list.");
    refuseIf(
        !plan.consumes() && plan.sink != null,
        "A sink is filled by a consumer, and this experiment has none. Add one, or drop the sink.");
    refuseIf(
        plan.program == null && !plan.retryTopics.isEmpty(),
        "Retry topics are followed for programs only. In a loop, call work.process or work.skip for"
            + " the original record.");
    refuseIf(
        plan.topic != null && plan.sideTopics().contains(plan.topic),
        "Topic " + plan.topic + " cannot also be its own retry or dead-letter topic.");
    for (ProducerRecord<byte[], byte[]> record : plan.supplied) {
      refuseIf(
          record.partition() != null && record.partition() >= plan.partitions,
          "A record is for partition "
              + record.partition()
              + ", but the topic has "
              + Words.count(plan.partitions, "partition")
              + ". Raise .partitions(n).");
    }
    if (plan.sink != null) {
      long keys =
          plan.supplied.stream()
              .map(ProducerRecord::key)
              .filter(Objects::nonNull)
              .map(ByteBuffer::wrap)
              .distinct()
              .count();
      refuseIf(
          keys < plan.supplied.size(),
          "A sink tells records apart by key, so give every record a key of its own.");
    }
    if (plan.program != null) {
      checkProgram(plan.program);
    }
    Limits.between("The number of faults", plan.faults.size(), 0, Tally.MOST_FAULTS);
    long joiners =
        plan.faults.stream().filter(fault -> fault.spec().action() == Action.MEMBER_JOINS).count();
    Limits.between(
        "members, with those that join,", plan.members + (int) joiners, 1, Limits.MEMBERS);
    plan.faults.forEach(fault -> checkFault(plan, fault));
    if (!plan.hasSteps()) {
      checkReachable(plan);
    }
  }

  private static void checkProgram(ProgramSpec program) {
    Path jar = program.jar();
    refuseIf(
        jar != null && !Files.isRegularFile(jar),
        "There is no jar at " + jar + ". Build it first, or correct the path.");
    refuseIf(
        program.handler().isEmpty(),
        "Name the method that performs the effect: .handler(\"com.acme.Orders#handle\").");
  }

  private static void checkFault(Plan plan, PlannedFault fault) {
    Trigger trigger = fault.spec().trigger();
    Action action = fault.spec().action();
    String name = "The fault \"" + fault.describe() + "\" ";
    refuseIf(
        trigger == Trigger.NONE,
        name
            + "has no trigger. Add one, such as "
            + (action.isNetwork() ? ".atRequest(1)." : ".afterRecords(5)."));
    refuseIf(
        action.isNetwork() != (trigger == Trigger.AT_REQUEST),
        name + "cannot fire: network faults, and only they, take .atRequest(n).");
    refuseIf(
        fault.isForProducer() && plan.producer == null,
        name + "needs a producer. Add .producer(loop).");
    if (plan.producerFaults().contains(fault)) {
      refuseIf(
          !fault.isForProducer() && trigger != Trigger.AFTER_TIME,
          name + "needs a consumer. For a producer use .afterSends(n).");
      refuseIf(
          !action.isNetwork() && !action.isCrash() && action != Action.STEP,
          name + "is for consumers. A producer takes halt, kill, step and the network faults.");
      refuseIf(
          trigger == Trigger.AFTER_SENDS && fault.spec().at() > plan.records,
          name + "lies beyond the last of the " + Words.count(plan.records, "record") + ".");
    }
  }

  /** Each earlier fault may make the records come again, so a later one may count further. */
  private static void checkReachable(Plan plan) {
    long earlier =
        plan.faults.stream()
            .filter(fault -> fault.spec().trigger() != Trigger.AFTER_RECORDS)
            .count();
    List<PlannedFault> ordered =
        plan.faults.stream().sorted(Comparator.comparingLong(fault -> fault.spec().at())).toList();
    for (PlannedFault fault : ordered) {
      FaultSpec spec = fault.spec();
      String beyond = "The fault \"" + fault.describe() + "\" lies beyond the last record: ";
      if (spec.trigger() == Trigger.AFTER_RECORDS) {
        earlier++;
        refuseIf(
            spec.at() > earlier * plan.records,
            beyond
                + "there are "
                + Words.number(plan.records)
                + ". Move the fault, or raise .records(n).");
      } else if (spec.trigger() == Trigger.AT_OFFSET) {
        long size =
            IntStream.range(0, plan.records)
                .filter(i -> partitionOf(plan, i) == spec.partition())
                .count();
        refuseIf(
            spec.at() >= size,
            beyond
                + "partition "
                + spec.partition()
                + " holds "
                + Words.count(size, "record")
                + ". Move the fault, or raise .records(n).");
      }
    }
  }

  /** Where record i goes. */
  public static int partitionOf(Plan plan, int number) {
    Integer chosen = plan.supplied.isEmpty() ? null : plan.supplied.get(number).partition();
    return chosen == null ? number % plan.partitions : chosen;
  }

  private static void refuseIf(boolean impossible, String message) {
    if (impossible) {
      throw new IllegalArgumentException(message);
    }
  }
}
