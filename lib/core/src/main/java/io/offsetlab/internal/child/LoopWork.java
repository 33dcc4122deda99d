package io.offsetlab.internal.child;

import static java.util.Objects.requireNonNull;

import io.offsetlab.Work;
import io.offsetlab.internal.journal.Kind;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;

/** The {@link Work} that a consumer loop is given. */
final class LoopWork implements Work {
  private final Recorder recorder;
  private final Orders orders;
  private final Map<String, Object> producerConfig;

  LoopWork(Recorder recorder, Map<String, Object> producerConfig) {
    this.recorder = recorder;
    this.orders = recorder.orders();
    this.producerConfig = producerConfig;
  }

  @Override
  public String topic() {
    return orders.topic();
  }

  @Override
  public String outputTopic() {
    return orders.outputTopic();
  }

  @Override
  public String group() {
    return orders.group();
  }

  @Override
  public int processNumber() {
    return orders.process();
  }

  @Override
  public int memberNumber() {
    return orders.member();
  }

  @Override
  public Properties clientProperties() {
    Properties properties = new Properties();
    properties.putAll(ClientDefaults.producer(orders.connection(), producerConfig));
    return properties;
  }

  @Override
  public boolean running() {
    return recorder.running();
  }

  @Override
  public void process(ConsumerRecord<?, ?> record) {
    if (isTraced(record)) {
      spendWorkTime(record);
      recorder.done(record.partition(), record.offset());
    }
  }

  @Override
  public void process(ConsumerRecord<?, ?> record, Effect effect) {
    boolean traced = isTraced(record);
    if (traced) {
      spendWorkTime(record);
      record(Kind.EFFECT, record, "");
    }
    try {
      effect.run();
    } catch (Throwable failure) {
      if (traced) {
        record(Kind.FAILED, record, failure.getClass().getSimpleName());
      }
      LoopWork.<RuntimeException>rethrow(failure);
    }
    if (traced) {
      recorder.done(record.partition(), record.offset());
    }
  }

  @Override
  public void skip(ConsumerRecord<?, ?> record, String reason) {
    if (isTraced(record)) {
      record(Kind.SKIP, record, requireNonNull(reason, "reason"));
    }
  }

  private void spendWorkTime(ConsumerRecord<?, ?> record) {
    if (!recorder.work(record.partition(), record.offset())) {
      record(Kind.FAILED, record, "InterruptException");
      throw new InterruptException("Interrupted during the work time");
    }
  }

  private boolean isTraced(ConsumerRecord<?, ?> record) {
    boolean traced =
        record.topic().equals(orders.topic()) && record.partition() >= 0 && record.offset() >= 0;
    if (!traced) {
      recorder.mark(
          Kind.UNTRACED,
          "The loop handled a record of topic "
              + record.topic()
              + " that is not one of the run's. Pass the records that poll() returned from"
              + " work.topic().");
    }
    return traced;
  }

  private void record(Kind kind, ConsumerRecord<?, ?> record, String text) {
    recorder.record(kind, record.partition(), record.offset(), text);
  }

  // The cast is the point: it lets a checked exception pass through undeclared.
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
