package io.offsetlab.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.Work;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files that one case's processes share. A line is one write, which no crash can split. */
final class Notes {
  static final String EFFECTS = "effects";
  static final String OFFSETS = "offsets";
  static final String OUTPUT_TOPIC = "output-topic";

  private final Path folder;
  private final Map<String, FileOutputStream> open = new HashMap<>();

  Notes(Path folder) {
    this.folder = folder;
  }

  /**
   * Prepares to append a line, so that the effect itself is one system call and a crash seldom
   * lands inside it. A stream, unlike a channel, is deaf to interrupts.
   */
  synchronized Work.Effect appending(String file, Object line) {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    FileOutputStream out = open.computeIfAbsent(file, this::openToAppend);
    return () -> out.write(bytes);
  }

  private FileOutputStream openToAppend(String file) {
    try {
      return new FileOutputStream(folder.resolve(file).toFile(), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> lines(String file) {
    Path path = folder.resolve(file);
    try {
      return Files.exists(path) ? Files.readAllLines(path) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where a loop that keeps its own offsets starts each partition, if not at 0. */
  Map<Integer, Long> ownOffsets() {
    Map<Integer, Long> offsets = new HashMap<>();
    lines(OFFSETS).stream().map(Id::parse).forEach(id -> offsets.put(id.partition(), id.offset()));
    return offsets;
  }
}
