package io.offsetlab.internal.support;

import io.offsetlab.LabException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A lab's private temporary folder. Its owner holds a file lock, which the system drops however the
 * owner dies, so the next lab can tell abandoned folders from those in use and delete them.
 */
public final class Workspace implements AutoCloseable {
  private static final String PREFIX = "offsetlab-";
  private static final String LOCK = "owner.lock";
  private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-";

  private final Path folder;
  private final RandomAccessFile lock;
  private final AtomicInteger children = new AtomicInteger();

  private Workspace(Path folder, RandomAccessFile lock) {
    this.folder = folder;
    this.lock = lock;
  }

  public static Workspace create() {
    if (System.getProperty("os.name").startsWith("Windows")) {
      throw new LabException("A lab cannot start on Windows itself. Run it inside WSL 2.");
    }
    deleteAbandoned();
    try {
      Path folder = Files.createTempDirectory(Folders.temporary(), OWN_PREFIX);
      // Locked before it gets its name, so that no other lab sees it unlocked.
      Path unnamed = folder.resolve("new.lock");
      RandomAccessFile lock = new RandomAccessFile(unnamed.toFile(), "rw");
      lock.getChannel().lock();
      Files.move(unnamed, folder.resolve(LOCK));
      return new Workspace(folder, lock);
    } catch (IOException e) {
      throw Folders.cannotWrite(Folders.temporary(), e);
    }
  }

  private static void deleteAbandoned() {
    for (Path folder : Folders.list(Folders.temporary())) {
      String name = folder.getFileName().toString();
      // Closing any handle on a file drops this process's lock on it, so ours are never opened.
      if (name.startsWith(PREFIX) && !name.startsWith(OWN_PREFIX) && isAbandoned(folder)) {
        Folders.delete(folder);
      }
    }
  }

  private static boolean isAbandoned(Path folder) {
    try (FileChannel file = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
      return file.tryLock() != null;
    } catch (IOException notOurs) {
      return false;
    }
  }

  public Path folder() {
    return folder;
  }

  public Path newFolder(String purpose) {
    return Folders.create(folder.resolve(purpose + "-" + children.incrementAndGet()));
  }

  /** Leaves the files, such as a failed broker's log, until another JVM starts a lab. */
  public void abandon() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Folders.delete(folder);
    abandon();
  }
}
