package io.offsetlab.internal.cluster;

import io.offsetlab.internal.support.Folders;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * One replica's log, read from its files, which works even while its broker is paused or dead. A
 * segment is a row of batches; each begins with its first offset (8 bytes) and remaining length
 * (4), and has the distance to its last offset at byte 23.
 */
public record ReplicaLog(Path logDirectory, String topic, int partition) {
  private static final int LENGTH_END = 12;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int HEADER_BYTES = 27;
  private static final String CHECKPOINT = "recovery-point-offset-checkpoint";

  private record Extent(long bytes, long endOffset) {}

  /** The offset after the last record that this replica holds. */
  public long end() {
    List<Path> segments = segments();
    int last = segments.size() - 1;
    return last < 0 ? 0 : scan(segments.get(last), Long.MAX_VALUE).endOffset();
  }

  /** When the broker last wrote down how far its logs are flushed. */
  public long checkpointTime() {
    return logDirectory.resolve(CHECKPOINT).toFile().lastModified();
  }

  /** Throws away all that the broker does not know to be flushed. The broker must be dead. */
  public void cutToRecoveryPoint() {
    String prefix = topic + " " + partition + " ";
    long flushed =
        Folders.readIfPresent(logDirectory.resolve(CHECKPOINT))
            .lines()
            .filter(line -> line.startsWith(prefix))
            .mapToLong(line -> Long.parseLong(line.substring(prefix.length())))
            .findFirst()
            .orElse(0);
    for (Path segment : segments()) {
      try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
        file.setLength(scan(segment, flushed).bytes());
      } catch (IOException e) {
        throw Folders.cannotWrite(segment, e);
      }
    }
  }

  private List<Path> segments() {
    return Folders.list(logDirectory.resolve(topic + "-" + partition)).stream()
        .filter(file -> file.toString().endsWith(".log"))
        .toList();
  }

  /** How far the whole batches that begin below {@code limit} reach. */
  private static Extent scan(Path segment, long limit) {
    long endOffset = Long.parseLong(segment.getFileName().toString().replace(".log", ""));
    long position = 0;
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(segment.toFile())))) {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      while (in.readNBytes(header.array(), 0, HEADER_BYTES) == HEADER_BYTES
          && header.getLong(0) < limit) {
        int size = LENGTH_END + header.getInt(Long.BYTES);
        if (size < HEADER_BYTES) {
          break;
        }
        in.skipNBytes(size - HEADER_BYTES);
        position += size;
        endOffset = header.getLong(0) + header.getInt(LAST_OFFSET_DELTA) + 1;
      }
    } catch (IOException ignored) {
      // The broker is truncating or deleting the segment; what was read so far stands.
    }
    return new Extent(position, endOffset);
  }
}
