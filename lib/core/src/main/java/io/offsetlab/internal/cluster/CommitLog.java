package io.offsetlab.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.internal.history.GroupPartition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Commits as the broker stored them, read from __consumer_offsets. A dying client may never learn
 * that its last commit arrived; the log always knows.
 */
public final class CommitLog implements AutoCloseable {
  public static final String TOPIC = "__consumer_offsets";
  private static final int LAST_COMMIT_KEY_VERSION = 1;

  /** One commit, with the broker's time. An offset of -1 means that the commit was deleted. */
  public record Stored(GroupPartition partition, long offset, long epochMillis) {}

  private final Topic log;
  private final boolean transactional;
  private final LogReader reader;
  private List<Long> read;

  /** Follows the log from its present end. Only a transactional reader awaits open transactions. */
  public CommitLog(Cluster cluster, boolean transactional) {
    this.log = cluster.topic(TOPIC);
    this.transactional = transactional;
    this.read = log.ends(log.partitions());
    this.reader = new LogReader(cluster, log, transactional);
  }

  /** The commits since the last call, oldest first. */
  public List<Stored> poll() {
    List<Long> ends = transactional ? log.stableEnds(read.size()) : log.ends(read.size());
    List<Stored> commits = new ArrayList<>();
    reader.read(read, ends, record -> decode(record).ifPresent(commits::add));
    read = ends;
    return commits;
  }

  /**
   * The key is version, group, topic and partition. The value is version and offset, then fields
   * that are not needed here; a missing value deletes the commit.
   */
  private Optional<Stored> decode(ConsumerRecord<byte[], byte[]> record) {
    ByteBuffer key = ByteBuffer.wrap(record.key());
    if (key.getShort() > LAST_COMMIT_KEY_VERSION) {
      return Optional.empty();
    }
    long offset =
        record.value() == null ? -1 : ByteBuffer.wrap(record.value()).getLong(Short.BYTES);
    String group = string(key);
    GroupPartition partition = new GroupPartition(string(key), group, key.getInt());
    return Optional.of(new Stored(partition, offset, record.timestamp()));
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
