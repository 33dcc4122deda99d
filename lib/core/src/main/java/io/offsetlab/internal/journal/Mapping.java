package io.offsetlab.internal.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Maps part of a file into memory. */
final class Mapping {
  private Mapping() {}

  /** Writes the zeros first, so that a full disk is an exception here and not a crash later. */
  static ByteBuffer zeroed(Path path, long from, int length) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(from);
      file.write(new byte[length]);
    } catch (IOException e) {
      throw failure(path, e);
    }
    return existing(path, from, length);
  }

  static ByteBuffer existing(Path path, long from, int length) {
    // An interrupted thread cannot use a channel, and loops do get interrupted.
    boolean interrupted = Thread.interrupted();
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      return file.getChannel()
          .map(FileChannel.MapMode.READ_WRITE, from, length)
          .order(JournalWriter.ORDER);
    } catch (IOException e) {
      throw failure(path, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static UncheckedIOException failure(Path path, IOException cause) {
    return new UncheckedIOException("Cannot write " + path + ": " + cause.getMessage(), cause);
  }
}
