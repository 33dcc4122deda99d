package io.offsetlab.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Follows a journal that may still be growing, or cut short. A torn last entry is ignored. */
public final class JournalReader {
  private static final Kind[] KINDS = Kind.values();
  private static final int CHUNK_BYTES = 256 * 1024;

  private final Path path;
  private final int process;
  private long position = JournalWriter.HEADER_BYTES;

  public JournalReader(Path path, int process) {
    this.path = path;
    this.process = process;
  }

  /** Passes on every whole entry written since the last call. */
  public void drain(java.util.function.Consumer<Event> listener) {
    if (path.toFile().length() < JournalWriter.HEADER_BYTES) {
      return;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long end = Math.min(read(file, 0, JournalWriter.HEADER_BYTES).getLong(), file.length());
      while (position < end) {
        ByteBuffer chunk = read(file, position, (int) Math.min(CHUNK_BYTES, end - position));
        while (holdsWholeEntry(chunk)) {
          listener.accept(decode(chunk));
        }
        if (chunk.position() == 0) {
          return;
        }
        position += chunk.position();
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the journal " + path, e);
    }
  }

  private static ByteBuffer read(RandomAccessFile file, long from, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(from);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(JournalWriter.ORDER);
  }

  private static boolean holdsWholeEntry(ByteBuffer chunk) {
    int afterFixedPart = chunk.remaining() - JournalWriter.FIXED_BYTES;
    return afterFixedPart >= 0
        && afterFixedPart
            >= chunk.getShort(chunk.position() + JournalWriter.FIXED_BYTES - Short.BYTES);
  }

  private Event decode(ByteBuffer chunk) {
    Kind kind = KINDS[chunk.get()];
    long time = chunk.getLong();
    int client = chunk.getShort();
    int partition = chunk.getInt();
    int offset = chunk.getInt();
    int end = chunk.getInt();
    int length = chunk.getShort();
    String text = "";
    if (length > 0) {
      byte[] bytes = new byte[length];
      chunk.get(bytes);
      text = new String(bytes, UTF_8);
    }
    return new Event(kind, time, process, client, partition, offset, end, text);
  }
}
