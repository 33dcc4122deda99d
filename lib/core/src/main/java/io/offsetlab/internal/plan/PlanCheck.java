package io.offsetlab.internal.plan;

import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.support.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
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
        plan.inputs().allMatch(input -> input.count() == 0) && !plan.hasSteps(),
        "This experiment has no records. Use .records(n) with n of 1 or more, or write some in"
            + " .beforeStart(step).");
    refuseIf(
        plan.producer != null && !plan.input.supplied().isEmpty(),
        "A producer loop sends numbered records. Use .records(n) with it, not a list.");
    refuseIf(
        !plan.consumes() && plan.sink != null,
        "A sink is filled by a consumer, and this experiment has none. Add one, or drop the sink.");
    refuseIf(
        plan.program == null && !plan.retryTopics.isEmpty(),
        "Retry topics are followed for programs only. In a loop, call work.process or work.skip for"
            + " the original record.");
    refuseIf(
        plan.program == null && plan.sink != null && plan.sink.livesInRunFolder(),
        "Only a program is told OFFSETLAB_DIR. Give a loop's sink a path of your own, and empty it"
            + " in Sink.resetWith(...).");
    checkInputs(plan);
    checkSharing(plan);
    if (plan.startsOnCommitTimer()) {
      checkStartOnCommitTimer(plan);
    }
    if (plan.program != null) {
      checkProgram(plan, plan.program);
    }
    Limits.between("The number of faults", plan.faults.size(), 0, Limits.FAULTS);
    long joiners =
        plan.faults.stream().filter(fault -> fault.spec().action() == Action.MEMBER_JOINS).count();
    Limits.between(
        "members, with those that join,", plan.members + (int) joiners, 1, Limits.MEMBERS);
    plan.faults.forEach(fault -> checkFault(plan, fault));
    if (!plan.hasSteps()) {
      checkReachable(plan);
    }
  }

  private static void checkStartOnCommitTimer(Plan plan) {
    String advice = " Use .startOnCommitTimer(false).";
    refuseIf(
        plan.consumer == null || plan.hasShareLoop() || plan.members > 1,
        "startOnCommitTimer is for a .consumer(loop) with one member." + advice);
    refuseIf(
        Long.parseLong(plan.consumerSetting("auto.commit.interval.ms", "5000"))
            > Limits.COMMIT_TIMER_MILLIS,
        "startOnCommitTimer waits for one auto.commit.interval.ms, which may be %s at most."
                .formatted(Words.number(Limits.COMMIT_TIMER_MILLIS))
            + advice);
  }

  private static void checkSharing(Plan plan) {
    refuseIf(
        !plan.shareGroupConfig.isEmpty()
            && !plan.hasShareLoop()
            && (plan.program == null || plan.runsCommand()),
        "shareGroupConfig needs a share consumer. Use .shareConsumer(loop), or a JVM program that"
            + " has one.");
    if (plan.hasShareLoop()) {
      plan.consumerConfig
          .keySet()
          .forEach(
              key ->
                  refuseIf(
                      Settings.SHARE_GROUP.knows(key),
                      key
                          + " is a setting of the group, and a consumer would ignore it. Use"
                          + " .shareGroupConfig(key, value)."));
      refuseIf(
          plan.clientVersion != null && plan.clientVersion.matches("(3\\.\\d+|4\\.0)\\..*"),
          "These brokers need a share consumer of kafka-clients 4.1 or later. Raise clientVersion,"
              + " or leave it out.");
      refuseIf(
          plan.faults.stream()
              .map(PlannedFault::spec)
              .anyMatch(
                  fault ->
                      fault.trigger() == Trigger.AFTER_COMMITS
                          || fault.trigger() == Trigger.ON_REVOKE
                          || fault.action() == Action.TIME_OUT),
          "afterCommits, onRevoke and timeOut do not apply to a share consumer. Use .atCommit(n),"
              + " which counts its acknowledgements, with halt(), hold(time) or dropResponse().");
    }
  }

  private static void checkInputs(Plan plan) {
    Set<String> topics = new HashSet<>(plan.sideTopics());
    String twice =
        " is named twice, as an input, a sink, a retry topic or a dead-letter topic. Give each a"
            + " name of its own.";
    Stream.of(
            Stream.ofNullable(plan.topic),
            plan.otherInputs.keySet().stream(),
            plan.sinkTopic().stream())
        .flatMap(names -> names)
        .forEach(topic -> refuseIf(!topics.add(topic), "Topic " + topic + twice));
    refuseIf(
        plan.program == null && !plan.otherGroups.isEmpty(),
        "A loop is given one consumer, in one group. Use .alsoGroup(...) with a program.");
    refuseIf(
        !plan.consumes() && !plan.otherInputs.isEmpty(),
        "A further input topic needs a consumer to read it. Add one.");
    String fewer =
        ", but the topic has %s. Raise .partitions(n)."
            .formatted(Words.count(plan.partitions, "partition"));
    plan.inputs()
        .flatMap(input -> input.supplied().stream())
        .map(ProducerRecord::partition)
        .filter(Objects::nonNull)
        .forEach(p -> refuseIf(p >= plan.partitions, "A record is for partition " + p + fewer));
    if (plan.sink != null && (!plan.input.supplied().isEmpty() || !plan.otherInputs.isEmpty())) {
      Set<ByteBuffer> keys = new HashSet<>();
      refuseIf(
          !plan.inputs()
              .flatMap(input -> input.records(1))
              .map(record -> record.key() == null ? record.value() : record.key())
              .allMatch(key -> key != null && keys.add(ByteBuffer.wrap(key))),
          "A sink tells records apart by key, or with no key by value, so give every record of"
              + " every input a key of its own.");
    }
  }

  private static void checkProgram(Plan plan, ProgramSpec program) {
    refuseIf(
        program.directory != null && !Files.isDirectory(program.directory),
        "There is no folder " + program.directory + " to run the program in. Correct the path.");
    if (program.isCommand) {
      checkCommand(plan, program);
    } else if (program.launch.get(0).equals("-jar")) {
      Path jar = Path.of(program.launch.get(1));
      refuseIf(
          !Files.isRegularFile(jar),
          "There is no jar at " + jar + ". Build it first, or correct the path.");
      try {
        new ZipFile(jar.toFile()).close();
      } catch (IOException e) {
        String advice =
            "For a script, use Program.command(...), or give the jar or main class that it starts.";
        throw new IllegalArgumentException(jar + " is not a jar. " + advice, e);
      }
    }
    refuseIf(
        plan.sink != null && plan.sink.source() instanceof SinkSpec.OutputTopic,
        "Sink.outputTopic() is for loops: a program does not know that topic. Use"
            + " Sink.topic(name).");
    refuseIf(
        !program.isCommand && program.handlers.isEmpty() && plan.sink == null,
        "Name the method that performs the effect: .handler(\"com.acme.Orders#handle\"). Or give"
            + " the .sink(...) where it ends up.");
  }

  private static void checkCommand(Plan plan, ProgramSpec command) {
    refuseIf(
        !command.handlers.isEmpty() || !command.skips.isEmpty() || !command.jvmOptions.isEmpty(),
        "The lab does not look inside a command, so it takes no handler, skips or jvmOptions. Use"
            + " Program.jar(...) or Program.main(...), or a sink.");
    refuseIf(
        !plan.otherGroups.isEmpty() || !plan.retryTopics.isEmpty(),
        "A command's fetches do not say which group they are for, so it is judged in one group and"
            + " with no retry topics.");
    refuseIf(
        plan.faults.stream()
            .anyMatch(
                fault ->
                    Set.of(Trigger.AFTER_CALL, Trigger.AFTER_BATCHES, Trigger.ON_REVOKE)
                        .contains(fault.spec().trigger())),
        "afterCall, afterBatches and onRevoke are points inside a JVM, and the lab does not look"
            + " inside a command. Use afterRecords or atCommit.");
  }

  private static void checkFault(Plan plan, PlannedFault fault) {
    Trigger trigger = fault.spec().trigger();
    Action action = fault.spec().action();
    String name = "The fault \"" + fault.describe() + "\" ";
    String request =
        action.needsCommit() || plan.producer == null ? ".atCommit(1)." : ".atRequest(1).";
    String example = action.isNetwork() ? request : ".afterRecords(5).";
    refuseIf(trigger == Trigger.NONE, name + "has no trigger. Add one, such as " + example);
    checkTrigger(plan, fault.spec(), name + "cannot fire: ");
    refuseIf(
        fault.isForProducer() && plan.producer == null,
        name + "needs a producer. Add .producer(loop).");
    if (!plan.consumes() || fault.isForProducer()) {
      refuseIf(
          !fault.isForProducer() && trigger != Trigger.AFTER_TIME,
          name + "needs a consumer. For a producer use .afterSends(n).");
      refuseIf(
          !action.isNetwork()
              && !action.isCrash()
              && action != Action.STEP
              && action != Action.OUTAGE,
          name
              + "is for consumers. A producer takes halt, kill, step, outage and the network"
              + " faults.");
      refuseIf(
          trigger == Trigger.AFTER_SENDS && fault.spec().at() > plan.input.count(),
          name + "lies beyond the last of the " + Words.count(plan.input.count(), "record") + ".");
    }
  }

  private static void checkTrigger(Plan plan, FaultSpec fault, String cannot) {
    Action action = fault.action();
    Trigger trigger = fault.trigger();
    boolean atCommit = trigger == Trigger.AT_COMMIT;
    refuseIf(action.needsCommit() && !atCommit, cannot + "it acts on a commit. Use .atCommit(n).");
    refuseIf(
        !atCommit && action.isNetwork() != (trigger == Trigger.AT_REQUEST),
        cannot
            + "network faults, and only they, take .atRequest(n). For a consumer they take"
            + " .atCommit(n).");
    refuseIf(
        atCommit && action.needsProcessCall(),
        cannot
            + "a commit is stopped on the wire. Use Fault.refuse(error) or Fault.hold(time)"
            + " there.");
    refuseIf(
        trigger == Trigger.AFTER_BATCHES && action == Action.EXCEPTION,
        cannot + "an exception comes out of an effect. Use .beforeRecord(n).");
    refuseIf(
        action == Action.INTERRUPT && plan.consumer != null,
        cannot + "a loop cannot tell SIGINT from SIGTERM. Use Fault.terminate().");
    refuseIf(
        trigger == Trigger.AFTER_CALL && plan.consumer != null,
        cannot
            + "afterCall is for programs. In a loop, call work.point(name) and use .atPoint(name,"
            + " n).");
    refuseIf(
        trigger == Trigger.AT_POINT && plan.program != null,
        cannot + "atPoint is for loops. For a program use .afterCall(\"class#method\", n).");
    refuseIf(
        fault.commitWait() != null
            && (action.isNetwork() || trigger.compareTo(Trigger.AT_COMMIT) > 0),
        cannot
            + "afterNextCommit holds a record, a call, a marked point or a commit, and does not go"
            + " with a network fault.");
  }

  /** Each earlier fault may make the records come again, so a later one may count further. */
  private static void checkReachable(Plan plan) {
    long earlier = plan.faults.stream().filter(each -> !countsEffects(each.spec())).count();
    long records = plan.inputs().mapToLong(Input::count).sum() * (1 + plan.otherGroups.size());
    List<PlannedFault> ordered =
        plan.faults.stream().sorted(Comparator.comparingLong(fault -> fault.spec().at())).toList();
    for (PlannedFault fault : ordered) {
      FaultSpec spec = fault.spec();
      String beyond = "The fault \"" + fault.describe() + "\" lies beyond the last record: ";
      String advice = ". Move the fault, or raise .records(n).";
      if (countsEffects(spec)) {
        earlier++;
        refuseIf(
            spec.at() > earlier * records, beyond + "there are " + Words.number(records) + advice);
      } else if (spec.trigger() == Trigger.AT_OFFSET) {
        int partition = spec.partition();
        long size =
            plan.input
                .records(plan.partitions)
                .filter(each -> each.partition() == partition)
                .count();
        String holds = "partition " + partition + " holds " + Words.count(size, "record");
        refuseIf(spec.at() >= size, beyond + holds + advice);
      }
    }
  }

  private static boolean countsEffects(FaultSpec fault) {
    return fault.trigger() == Trigger.AFTER_RECORDS || fault.trigger() == Trigger.BEFORE_RECORD;
  }

  private static void refuseIf(boolean impossible, String message) {
    if (impossible) {
      throw new IllegalArgumentException(message);
    }
  }
}
