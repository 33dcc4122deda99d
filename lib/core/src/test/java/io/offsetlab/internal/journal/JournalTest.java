package io.offsetlab.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Client;
import io.offsetlab.internal.history.Event.Handling;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.Event.Subscribe;
import io.offsetlab.internal.verdict.Story;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
            Arbitraries.integers().between(0, 4),
            Arbitraries.of(Phase.class),
            Arbitraries.integers().between(0, 1),
            Arbitraries.integers().greaterOrEqual(0),
            Arbitraries.of("", "seek()", "\u00e9\u20ac\n"))
        .<Event>as(
            (type, phase, partition, offset, text) ->
                switch (type) {
                  case 0 -> new Client(1, 7, 2, Map.of("b", text, "a", ""));
                  case 1 -> new Subscribe(2, 7, 2, List.of(text, "topic"), partition == 0);
                  default -> new Handling(3, 7, phase, Story.log(partition), offset, text);
                })
        .list()
        .ofMaxSize(8);
  }

  private static List<Event> read(JournalReader reader) {
    return Stream.generate(reader::read)
        .takeWhile(events -> !events.isEmpty())
        .flatMap(List::stream)
        .toList();
  }

  @Property(seed = "20260101", tries = 40)
  void aJournalCutAtAnyByteGivesExactlyItsWholeEntries(@ForAll("events") List<Event> events)
      throws IOException {
    Path file = Files.createTempFile("journal", "");
    try (RandomAccessFile cutter = new RandomAccessFile(file.toFile(), "rw")) {
      JournalWriter writer = new JournalWriter(file);
      NavigableMap<Long, Event> byEnd = new TreeMap<>();
      for (Event event : events) {
        writer.append(event);
        byEnd.put(
            ByteBuffer.wrap(Files.readAllBytes(file)).order(JournalWriter.ORDER).getLong(), event);
      }
      assertThat(byEnd).hasSameSizeAs(events);
      for (long length = (byEnd.isEmpty() ? 0 : byEnd.lastKey()) + 30; length >= 0; length--) {
        cutter.setLength(length);
        assertThat(read(new JournalReader(file)))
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
    JournalReader reader = new JournalReader(folder.resolve("journal"));
    for (int round = 0; round < 3; round++) {
      List<Event> written =
          IntStream.range(0, 15_000)
              .<Event>mapToObj(i -> new Handling(i, 7, Phase.SKIP, Story.log(0), i, "reason " + i))
              .toList();
      written.forEach(writer::append);
      assertThat(read(reader)).isEqualTo(written);
    }
  }
}
