package io.offsetlab.internal.journal;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a journal that may still be growing, or cut short. A torn last entry is ignored. */
public final class JournalReader {
  private static final Phase[] PHASES = Phase.values();

  private final Path path;
  private final Map<String, Class<?>> types = new HashMap<>();
  private long position = JournalWriter.HEADER_BYTES;
  private @Nullable Handling lastInFull;

  public JournalReader(Path path) {
    this.path = path;
    Stream.of(Event.class.getClasses()).forEach(type -> types.put(type.getSimpleName(), type));
  }

  /** The next whole entries, up to a window of them; none once it has caught up. */
  public List<Event> read() {
    List<Event> events = new ArrayList<>();
    if (path.toFile().length() < JournalWriter.HEADER_BYTES) {
      return events;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long end = Math.min(read(file, 0, JournalWriter.HEADER_BYTES).getLong(), file.length());
      ByteBuffer chunk =
          read(
              file,
              position,
              (int) Math.max(0, Math.min(JournalWriter.WINDOW_BYTES, end - position)));
      while (chunk.remaining() >= Integer.BYTES) {
        int first = chunk.getInt();
        int length = first < 0 ? JournalWriter.SHORT_BYTES : first;
        if (chunk.remaining() < length - Integer.BYTES) {
          break;
        }
        position += length;
        events.add(first < 0 ? inShort(PHASES[~first], chunk) : inFull(chunk));
      }
      return events;
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read the journal " + path, e);
    }
  }

  private static ByteBuffer read(RandomAccessFile file, long from, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(from);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(JournalWriter.ORDER);
  }

  private Event inShort(Phase phase, ByteBuffer chunk) {
    Handling like = requireNonNull(lastInFull);
    int offset = chunk.getInt();
    return new Handling(chunk.getLong(), like.process(), phase, like.log(), offset, "");
  }

  private Event inFull(ByteBuffer chunk) throws ReflectiveOperationException {
    String name = EventCodec.text(chunk);
    Event event = (Event) EventCodec.read(chunk, requireNonNull(types.get(name)));
    lastInFull = event instanceof Handling handling ? handling : lastInFull;
    return event;
  }
}
