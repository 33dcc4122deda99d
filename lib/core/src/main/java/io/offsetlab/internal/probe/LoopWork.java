package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Work;
import io.offsetlab.internal.history.Event.Evidence;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Refused;
import io.offsetlab.internal.history.GroupPartition;
import io.offsetlab.internal.history.Log;
import io.offsetlab.internal.history.RecordId;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.Limits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** The {@link Work} that a consumer loop is given. */
final class LoopWork implements Work {
  private final Recorder recorder;
  private final ChildConfig config;
  private final String group;
  private final Map<String, Object> producerConfig;
  private final ConsumerWatch watch;
  private final WeakIdentityMap<Boolean> parts;

  /** That of the last record, which the next one nearly always shares. */
  private volatile @Nullable Log lastLog;

  LoopWork(
      Recorder recorder,
      Map<String, Object> producerConfig,
      ConsumerWatch watch,
      WeakIdentityMap<Boolean> parts) {
    this.parts = parts;
    this.recorder = recorder;
    this.config = recorder.config;
    this.group = config.names().group();
    this.producerConfig = producerConfig;
    this.watch = watch;
  }

  @Override
  public String topic() {
    return config.names().topic();
  }

  @Override
  public String outputTopic() {
    return config.names().outputTopic();
  }

  @Override
  public String group() {
    return group;
  }

  @Override
  public int processNumber() {
    return config.process();
  }

  @Override
  public int memberNumber() {
    return config.member();
  }

  @Override
  public Properties clientProperties() {
    Properties properties = new Properties();
    properties.putAll(ClientDefaults.producer(config.connection(), producerConfig));
    return properties;
  }

  @Override
  public boolean running() {
    return recorder.running();
  }

  @Override
  public void process(ConsumerRecord<?, ?> record) {
    RecordId id = identify(record);
    if (id != null) {
      spendWorkTime(id);
      recorder.gate.afterEffects(List.of(id), true);
    }
  }

  @Override
  public void process(ConsumerRecord<?, ?> record, Effect effect) {
    RecordId id = identify(record);
    if (id != null) {
      spendWorkTime(id);
      recorder.write(Phase.EFFECT, id, "");
    }
    try {
      effect.run();
    } catch (Throwable failure) {
      recorder.threw(failure);
      if (id != null) {
        recorder.failed(id, failure);
      }
      LoopWork.<RuntimeException>rethrow(failure);
    }
    if (id != null) {
      recorder.gate.afterEffects(List.of(id), true);
    }
  }

  @Override
  public void skip(ConsumerRecord<?, ?> record, String reason) {
    RecordId id = identify(record);
    if (id != null) {
      recorder.write(Phase.SKIP, id, requireNonNull(reason, "reason"));
    }
  }

  @Override
  public void point(String name) {
    recorder.passed(Trigger.AT_POINT, Limits.text("A point's name", name));
  }

  private void spendWorkTime(RecordId record) {
    if (!recorder.work(record)) {
      InterruptException interrupt = new InterruptException("Interrupted during the work time");
      recorder.failed(record, interrupt);
      throw interrupt;
    }
  }

  /** Null for a record that is not one of the run's. */
  private @Nullable RecordId identify(ConsumerRecord<?, ?> record) {
    GroupPartition partition = new GroupPartition(record.topic(), group, record.partition());
    if (recorder.activity() == 0 && watch.lastIdle() < 0 && record.leaderEpoch().isPresent()) {
      recorder.write(
          time ->
              new Refused(
                  time,
                  recorder.process,
                  "The loop processed a record without polling the consumer that it was given. The"
                      + " lab cannot watch a consumer of the loop's own; run such code as a"
                      + " program."));
    }
    if (config.judgedBySink()) {
      Stream.of(record.key(), record.value())
          .filter(Objects::nonNull)
          .forEach(part -> parts.merge(part, true, Boolean::logicalOr));
    }
    Log log = new Log(partition, record.leaderEpoch().orElse(-1));
    Log known = lastLog;
    if (record.offset() >= 0 && known != null && known.equals(log)) {
      return new RecordId(known, record.offset());
    } else if (record.offset() >= 0
        && record.partition() >= 0
        && config.names().judges(partition)) {
      lastLog = log;
      return new RecordId(log, record.offset());
    }
    if (!recorder.wasUnjudged(partition.reading())) {
      recorder.untraced(Evidence.LOOP_CALL, record.topic());
    }
    return null;
  }

  // The cast is the point: it lets a checked exception pass through undeclared.
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
