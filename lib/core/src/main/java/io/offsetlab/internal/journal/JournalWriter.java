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
 * entry is its length, the name of its type, and its components. An entry with no name is a
 * record's event in short: it is of the same process and log as the last such event that was
 * written in full.
 */
public final class JournalWriter {
  static final int HEADER_BYTES = Long.BYTES;
  static final int WINDOW_BYTES = 256 * 1024;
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

  public void append(Event event) {
    entry.clear().putInt(0);
    if (event instanceof Handling handling && handling.log().equals(lastLog)) {
      entry.putInt(0).putLong(handling.time()).putInt((int) handling.offset());
      EventCodec.write(entry, handling.phase());
      EventCodec.write(entry, handling.detail());
    } else {
      EventCodec.write(entry, event.getClass().getSimpleName());
      EventCodec.write(entry, event);
      lastLog = event instanceof Handling handling ? handling.log() : lastLog;
    }
    int length = entry.position();
    if (window.remaining() < length) {
      window = Mapping.zeroed(path, written, WINDOW_BYTES);
    }
    window.put(entry.putInt(0, length).array(), 0, length);
    written += length;
    VarHandle.releaseFence();
    header.putLong(0, written);
  }
}
