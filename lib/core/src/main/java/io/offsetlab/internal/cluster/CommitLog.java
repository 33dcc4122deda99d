package io.offsetlab.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A group's commits as the broker stored them, read from __consumer_offsets. A dying client may
 * never learn that its last commit arrived; the log always knows.
 */
public final class CommitLog implements AutoCloseable {
  private static final String OFFSETS_TOPIC = "__consumer_offsets";
  private static final int LAST_COMMIT_KEY_VERSION = 1;

  /** One commit, with the broker's time. An offset of -1 means that the commit was deleted. */
  public record Commit(String topic, int partition, long offset, long epochMillis) {}

  private final Topic log;
  private final String group;
  private final LogReader reader;
  private List<Long> read;

  /** Starts to follow the log from its present end. */
  public CommitLog(Cluster cluster, String group) {
    this.log = cluster.topic(OFFSETS_TOPIC);
    this.group = group;
    this.read = log.stableEnds(log.partitions());
    this.reader = log.reader();
  }

  /** The group's commits since the last call, oldest first. */
  public List<Commit> poll() {
    List<Long> ends = log.stableEnds(read.size());
    List<Commit> commits = new ArrayList<>();
    reader.read(read, ends, record -> decode(record).ifPresent(commits::add));
    read = ends;
    return commits;
  }

  /**
   * The key is version, group, topic and partition. The value is version and offset, then fields
   * that are not needed here; a missing value deletes the commit.
   */
  private Optional<Commit> decode(ConsumerRecord<byte[], byte[]> record) {
    ByteBuffer key = ByteBuffer.wrap(record.key());
    if (key.getShort() > LAST_COMMIT_KEY_VERSION || !string(key).equals(group)) {
      return Optional.empty();
    }
    long offset =
        record.value() == null ? -1 : ByteBuffer.wrap(record.value()).getLong(Short.BYTES);
    return Optional.of(new Commit(string(key), key.getInt(), offset, record.timestamp()));
  }

  private static String string(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.getShort()];
    buffer.get(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() {
    reader.close();
  }
}
