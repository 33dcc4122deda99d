package io.offsetlab.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @Provide
  Arbitrary<List<Event>> events() {
    return Combinators.combine(
            Arbitraries.of(Kind.class),
            Arbitraries.integers().between(-1, 30_000),
            Arbitraries.integers().greaterOrEqual(-1),
            Arbitraries.of("", "seek()", "\u00e9\u20ac\n"))
        .as(
            (kind, partition, offset, text) ->
                new Event(kind, 0, 7, 2, partition, offset, offset / 2, text))
        .list()
        .ofMaxSize(8);
  }

  private static List<Event> read(JournalReader reader) {
    List<Event> read = new ArrayList<>();
    reader.drain(read::add);
    return read;
  }

  private static Event append(JournalWriter writer, Event event) {
    long time =
        writer.append(
            event.kind(),
            0,
            event.client(),
            event.partition(),
            event.offset(),
            event.end(),
            event.text());
    return new Event(
        event.kind(),
        time,
        7,
        event.client(),
        event.partition(),
        event.offset(),
        event.end(),
        event.text());
  }

  @Property(seed = "20260101", tries = 40)
  void aJournalCutAtAnyByteGivesExactlyItsWholeEntries(@ForAll("events") List<Event> events)
      throws IOException {
    Path file = Files.createTempFile("journal", "");
    try (RandomAccessFile cutter = new RandomAccessFile(file.toFile(), "rw")) {
      JournalWriter writer = new JournalWriter(file);
      NavigableMap<Integer, Event> byEnd = new TreeMap<>();
      int end = JournalWriter.HEADER_BYTES;
      for (Event event : events) {
        end += JournalWriter.FIXED_BYTES + event.text().getBytes(UTF_8).length;
        byEnd.put(end, append(writer, event));
      }
      for (int length = end + 30; length >= 0; length--) {
        cutter.setLength(length);
        assertThat(read(new JournalReader(file, 7)))
            .as("cut at %d", length)
            .containsExactlyElementsOf(byEnd.headMap(length, true).values());
      }
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void aReaderFollowsAWriterAcrossWindows(@TempDir Path folder) {
    JournalWriter writer = new JournalWriter(folder.resolve("journal"));
    JournalReader reader = new JournalReader(folder.resolve("journal"), 7);
    for (int round = 0; round < 3; round++) {
      List<Event> written =
          IntStream.range(0, 15_000)
              .mapToObj(i -> append(writer, new Event(Kind.SKIP, 0, 7, 0, 0, i, -1, "reason " + i)))
              .toList();
      assertThat(read(reader)).isEqualTo(written);
    }
  }
}
