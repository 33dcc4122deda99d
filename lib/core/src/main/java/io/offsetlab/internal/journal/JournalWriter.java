package io.offsetlab.internal.journal;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Log;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Appends events to a memory-mapped file, so that each one survives SIGKILL the moment it is
 * written, at no system call's cost. Not thread-safe.
 *
 * <p>The file begins with the position where its whole entries end, updated after each entry. An
 * entry is its length, the name of its type, and its components. A record's event with no detail,
 * of the same log as the last that was written in full, is only its phase as a negative number, its
 * offset and its time.
 */
public final class JournalWriter {
  static final int HEADER_BYTES = Long.BYTES;
  static final int WINDOW_BYTES = 256 * 1024;
  static final int SHORT_BYTES = 2 * Integer.BYTES + Long.BYTES;
  static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private final Path path;
  private final ByteBuffer header;
  private final ByteBuffer entry = ByteBuffer.allocate(WINDOW_BYTES).order(ORDER);
  private ByteBuffer window;
  private long written = HEADER_BYTES;
  private @Nullable Log lastLog;

  public JournalWriter(Path path) {
    this.path = path;
    this.header = Mapping.zeroed(path, 0, HEADER_BYTES);
    this.window = Mapping.zeroed(path, written, WINDOW_BYTES);
  }

  // A journal is read by the same build that wrote it, so ordinals are safe.
  @SuppressWarnings("EnumOrdinal")
  public void append(Event event) {
    if (event instanceof Handling each && each.detail().isEmpty() && each.log().equals(lastLog)) {
      room(SHORT_BYTES)
          .putInt(~each.phase().ordinal())
          .putInt((int) each.offset())
          .putLong(each.time());
    } else {
      EventCodec.write(entry.clear().putInt(0), event.getClass().getSimpleName());
      EventCodec.write(entry, event);
      int length = entry.position();
      room(length).put(entry.putInt(0, length).array(), 0, length);
      lastLog = event instanceof Handling each ? each.log() : lastLog;
    }
    VarHandle.releaseFence();
    header.putLong(0, written);
  }

  private ByteBuffer room(int length) {
    if (window.remaining() < length) {
      window = Mapping.zeroed(path, written, WINDOW_BYTES);
    }
    written += length;
    return window;
  }
}
