package io.offsetlab.internal.plan;

import static java.util.Objects.requireNonNullElse;

import io.offsetlab.ProducerLoop;
import io.offsetlab.ShareConsumerLoop;
import io.offsetlab.Step;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every setting of an experiment. The fields hold immutable values, and an Experiment changes only
 * a fresh {@link #copy()}.
 */
public final class Plan implements Cloneable {
  public String name;
  public Input input = Input.numbered(100);

  /** False while an exploration may choose the number of records. */
  public boolean inputIsFixed;

  /** By topic, in the order that they were added. */
  public Map<String, Input> otherInputs = Map.of();

  public List<String> otherGroups = List.of();

  public int partitions = 1;

  /** 0 leaves the choice to the lab. */
  public int replicas;

  public int members = 1;
  public Duration workTime = Duration.ZERO;
  public Map<String, Object> consumerConfig = Map.of();
  public Map<String, Object> producerConfig = Map.of();
  public Map<String, Object> topicConfig = Map.of();
  public Map<String, Object> shareGroupConfig = Map.of();

  /** True if it was a file that set auto.offset.reset to something other than earliest. */
  public boolean resetIsFromFile;

  public @Nullable String topic;
  public @Nullable String group;
  public List<String> retryTopics = List.of();
  public List<String> deadLetterTopics = List.of();

  /** A ConsumerLoop or a ShareConsumerLoop. */
  public @Nullable Serializable consumer;

  public @Nullable ProducerLoop producer;
  public @Nullable ProgramSpec program;
  public @Nullable SinkSpec sink;
  public @Nullable Step beforeStart;
  public @Nullable Step beforeRestart;
  public List<PlannedFault> faults = List.of();

  /** True in an exploration's first run. */
  public boolean notesPoints;

  /** 0 leaves the choice to the lab. */
  public int parallelism;

  public boolean fastDrain = true;
  public boolean removeDeadMembers = true;
  public @Nullable Duration quietTime;
  public Duration timeLimit = Duration.ofMinutes(10);

  /** How long a command may take to reach the lab. */
  public Duration connectLimit = Duration.ofSeconds(30);

  public @Nullable Boolean startAtZero;
  public boolean startOnCommitTimer;
  public @Nullable String clientVersion;

  /** What the report should say about settings that were set aside. */
  public List<String> notices = List.of();

  public Plan(String name) {
    this.name = name;
  }

  public Plan copy() {
    try {
      return (Plan) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }

  public Stream<Input> inputs() {
    return Stream.concat(Stream.of(input), otherInputs.values().stream());
  }

  /** True if each group is given a commit of 0 first, as it would otherwise see no record. */
  public boolean startsAtZero() {
    return consumes() && requireNonNullElse(startAtZero, program != null || resetIsFromFile);
  }

  /**
   * True if the first batch waits for the auto-commit timer. With auto-commit off there is none.
   */
  public boolean startsOnCommitTimer() {
    return startOnCommitTimer
        && Boolean.parseBoolean(consumerSetting("enable.auto.commit", "true"));
  }

  String consumerSetting(String key, String byDefault) {
    return consumerConfig.getOrDefault(key, byDefault).toString().strip();
  }

  public boolean hasShareLoop() {
    return consumer instanceof ShareConsumerLoop;
  }

  public boolean runsCommand() {
    return program != null && program.isCommand;
  }

  /** True if no handler is watched, so that effects are learnt from outside the subject. */
  public boolean hasUnwatchedEffects() {
    return program != null && program.handlers.isEmpty();
  }

  public Optional<String> sinkTopic() {
    return Optional.ofNullable(sink).flatMap(SinkSpec::topic);
  }

  public boolean consumes() {
    return consumer != null || program != null;
  }

  /** True if a replacement skips the work time once all faults have fired. Poison never ends. */
  public boolean drainsFast() {
    List<PlannedFault> own =
        faults.stream().filter(fault -> consumes() && !fault.isForProducer()).toList();
    return fastDrain && !own.isEmpty() && own.stream().noneMatch(fault -> fault.spec().everyTime());
  }

  public boolean hasSteps() {
    return beforeStart != null
        || beforeRestart != null
        || faults.stream().anyMatch(fault -> fault.step() != null);
  }

  /**
   * True for a program that may run beside itself, on other brokers. A step or a sink might be tied
   * to the first ones.
   */
  public boolean mayRunApart() {
    return program != null
        && parallelism > 1
        && producer == null
        && !hasSteps()
        && (sink == null
            || (sink.reset() == null && (sink.livesInRunFolder() || sink.topic().isPresent())));
  }

  public List<String> sideTopics() {
    return Stream.concat(retryTopics.stream(), deadLetterTopics.stream()).toList();
  }

  /** The topics and groups that the user named, and that runs must therefore take in turn. */
  public List<String> fixedNames() {
    Set<String> names = new TreeSet<>(sideTopics());
    names.addAll(otherInputs.keySet());
    names.addAll(otherGroups);
    Stream.of(topic, group).filter(Objects::nonNull).forEach(names::add);
    return names.stream().toList();
  }
}
