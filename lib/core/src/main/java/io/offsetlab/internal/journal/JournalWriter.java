package io.offsetlab.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Appends events to a memory-mapped file, so that each one survives SIGKILL the moment it is
 * written, at no system call's cost. Not thread-safe.
 *
 * <p>The file begins with the position where its whole entries end, updated after each entry. An
 * entry is kind (1 byte), time (8), client (2), partition (4), offset (4), end (4), text length (2)
 * and the text in UTF-8.
 */
public final class JournalWriter {
  static final int HEADER_BYTES = Long.BYTES;
  static final int FIXED_BYTES = 25;
  static final ByteOrder ORDER = ByteOrder.nativeOrder();

  /** Three bytes a character at worst, which keeps a length within its two bytes. */
  private static final int LONGEST_TEXT = 10_000;

  private static final int WINDOW_BYTES = 256 * 1024;
  private static final byte[] NO_TEXT = {};

  private final Path path;
  private final ByteBuffer header;
  private ByteBuffer window;
  private long written = HEADER_BYTES;
  private long lastTime;

  public JournalWriter(Path path) {
    this.path = path;
    this.header = Mapping.zeroed(path, 0, HEADER_BYTES);
    this.window = Mapping.zeroed(path, written, WINDOW_BYTES);
  }

  /** Appends an entry and returns its time, which is later than every earlier entry's. */
  public long append(
      Kind kind, long time, int client, int partition, long offset, long end, String text) {
    byte[] bytes =
        text.isEmpty()
            ? NO_TEXT
            : text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes(UTF_8);
    if (window.remaining() < FIXED_BYTES + bytes.length) {
      window = Mapping.zeroed(path, written, WINDOW_BYTES);
    }
    lastTime = Math.max(time, lastTime + 1);
    window.put(code(kind)).putLong(lastTime).putShort((short) client).putInt(partition);
    window.putInt(narrow(offset)).putInt(narrow(end)).putShort((short) bytes.length);
    if (bytes.length > 0) {
      window.put(bytes);
    }
    written += FIXED_BYTES + bytes.length;
    VarHandle.releaseFence();
    header.putLong(0, written);
    return lastTime;
  }

  // A journal is read by the same build that wrote it, so ordinals are safe.
  @SuppressWarnings("EnumOrdinal")
  private static byte code(Kind kind) {
    return (byte) kind.ordinal();
  }

  /** A run's topic starts empty, so only a wild seek or commit has an offset beyond an int. */
  private static int narrow(long offset) {
    return (int) Math.min(offset, Integer.MAX_VALUE);
  }
}
