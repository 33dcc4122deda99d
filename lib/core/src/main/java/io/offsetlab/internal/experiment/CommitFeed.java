package io.offsetlab.internal.experiment;

import io.offsetlab.internal.cluster.CommitLog;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Brings a group's commits into the history, as the broker has them. */
final class CommitFeed implements AutoCloseable {
  /** The broker's times are whole milliseconds; this keeps a commit after the call that made it. */
  private static final long END_OF_MILLISECOND = 999_999;

  private static final Duration ASK_EVERY = Duration.ofMillis(100);

  private final Arena arena;
  private final @Nullable CommitLog log;
  private Map<TopicPartition, Long> lastAnswer = Map.of();
  private Duration lastAsked = Duration.ZERO;

  /**
   * On someone's cluster the lab does not read __consumer_offsets, and asks the coordinator
   * instead.
   */
  CommitFeed(Arena arena) {
    this.arena = arena;
    this.log =
        arena.cluster().backend().isOwn()
            ? new CommitLog(arena.cluster(), arena.group().name())
            : null;
  }

  /** Asking shows only the latest commit, so it has to be done often. */
  void tick(Duration now) {
    if (log == null && now.minus(lastAsked).compareTo(ASK_EVERY) > 0) {
      lastAsked = now;
      refresh();
    }
  }

  void refresh() {
    if (log != null) {
      log.poll()
          .forEach(
              commit ->
                  add(
                      new TopicPartition(commit.topic(), commit.partition()),
                      commit.offset(),
                      commit.epochMillis() * 1_000_000 + END_OF_MILLISECOND));
      return;
    }
    Map<TopicPartition, Long> answer = arena.group().committed();
    Stream.concat(answer.keySet().stream(), lastAnswer.keySet().stream())
        .distinct()
        .filter(partition -> !Objects.equals(answer.get(partition), lastAnswer.get(partition)))
        .forEach(partition -> add(partition, answer.getOrDefault(partition, -1L), Event.now()));
    lastAnswer = answer;
  }

  private void add(TopicPartition partition, long offset, long time) {
    if (partition.topic().equals(arena.topic().name())) {
      arena
          .chronicle()
          .add(new Event(Kind.COMMIT, time, 0, -1, partition.partition(), offset, -1, ""));
    }
  }

  @Override
  public void close() {
    if (log != null) {
      log.close();
    }
  }
}
