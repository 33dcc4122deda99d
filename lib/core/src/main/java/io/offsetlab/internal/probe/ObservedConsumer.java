package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A real KafkaConsumer that tells a {@link ConsumerWatch} what the loop does with it. */
final class ObservedConsumer extends KafkaConsumer<String, String> {
  private static final String RECORDER_KEY = "offsetlab.recorder";

  private final ConsumerWatch watch;
  private final FaultGate gate;
  final WatchedPolls polls;

  /** Up to 3.6, one overload of a commit method calls another. */
  private String committing = "";

  private @Nullable FirstBatchHold hold;

  ObservedConsumer(Map<String, Object> config, Recorder recorder, PendingWork work) {
    super(withCommitCounter(config, recorder));
    this.gate = recorder.gate;
    this.watch = new ConsumerWatch(recorder, work, 0, this, ClientDefaults.shown(config));
    this.polls = new WatchedPolls(watch, this::wakeup);
  }

  /** An interceptor is the one place where the client reports auto-commits too. */
  private static Map<String, Object> withCommitCounter(
      Map<String, Object> config, Recorder recorder) {
    List<String> interceptors = new ArrayList<>();
    Object own = config.getOrDefault(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, List.of());
    for (Object each : own instanceof List<?> list ? list : List.of(own)) {
      interceptors.add(each instanceof Class<?> type ? type.getName() : each.toString());
    }
    interceptors.removeIf(String::isBlank);
    interceptors.add(CommitCounter.class.getName());
    Map<String, Object> extended = new HashMap<>(config);
    extended.put(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, String.join(",", interceptors));
    extended.put(RECORDER_KEY, recorder);
    return extended;
  }

  static Recorder recorderIn(Map<String, ?> config) {
    return (Recorder) requireNonNull(config.get(RECORDER_KEY));
  }

  void startOnCommitTimer() {
    hold = new FirstBatchHold(this);
  }

  @Override
  public ConsumerRecords<String, String> poll(Duration timeout) {
    return polls.poll(() -> hold == null ? super.poll(timeout) : hold.poll(timeout, super::poll));
  }

  @Override
  public void commitSync() {
    gate.commitLimit(null)
        .ifPresentOrElse(this::commitSync, () -> commit("commitSync", null, super::commitSync));
  }

  @Override
  public void commitSync(Duration timeout) {
    commit("commitSync", null, () -> super.commitSync(gate.commitLimit(timeout).orElse(timeout)));
  }

  @Override
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
    gate.commitLimit(null)
        .ifPresentOrElse(
            limit -> commitSync(offsets, limit),
            () -> commit("commitSync", offsets, () -> super.commitSync(offsets)));
  }

  @Override
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
    commit(
        "commitSync",
        offsets,
        () -> super.commitSync(offsets, gate.commitLimit(timeout).orElse(timeout)));
  }

  @Override
  public void commitAsync() {
    commitAsync(null);
  }

  @Override
  public void commitAsync(@Nullable OffsetCommitCallback callback) {
    commit("commitAsync", null, () -> super.commitAsync(notingFailure(callback)));
  }

  @Override
  public void commitAsync(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
    commit("commitAsync", offsets, () -> super.commitAsync(offsets, notingFailure(callback)));
  }

  @Override
  public org.apache.kafka.clients.consumer.ConsumerGroupMetadata groupMetadata() {
    watch.aboutToCommit();
    return super.groupMetadata();
  }

  private OffsetCommitCallback notingFailure(@Nullable OffsetCommitCallback callback) {
    return (offsets, failure) -> {
      if (failure != null) {
        watch.commitFailed(failure);
      }
      if (callback != null) {
        callback.onComplete(offsets, failure);
      }
    };
  }

  private void commit(String method, @Nullable Map<?, ?> offsets, Runnable call) {
    String outer = committing;
    committing = method;
    try {
      if (!outer.equals(method)) {
        watch.commitCalled(method, offsets);
      }
      call.run();
    } catch (RuntimeException e) {
      watch.commitFailed(e);
      throw e;
    } finally {
      committing = outer;
    }
  }

  @Override
  public void seek(TopicPartition partition, long offset) {
    super.seek(partition, offset);
    watch.sought(partition, offset, "seek()");
  }

  @Override
  public void seek(TopicPartition partition, OffsetAndMetadata offset) {
    super.seek(partition, offset);
    watch.sought(partition, offset.offset(), "seek()");
  }

  @Override
  public void seekToBeginning(Collection<TopicPartition> partitions) {
    super.seekToBeginning(partitions);
    watch.soughtAnEnd(partitions, "seekToBeginning()");
  }

  @Override
  public void seekToEnd(Collection<TopicPartition> partitions) {
    super.seekToEnd(partitions);
    watch.soughtAnEnd(partitions, "seekToEnd()");
  }

  @Override
  public void close() {
    watch.closing();
    super.close();
  }
}
