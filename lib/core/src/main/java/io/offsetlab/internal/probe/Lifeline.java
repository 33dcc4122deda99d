package io.offsetlab.internal.probe;

import io.offsetlab.internal.support.Jvm;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Standard input: the lab's tasks arrive on it, and when it closes the lab is gone and so are we.
 */
public final class Lifeline {
  /** The exit status of a process that could not write its journal. */
  public static final int JOURNAL_FAILED = 74;

  private static final int LAST_SHUTDOWN_SLOT = 9;

  private static final BlockingQueue<ChildConfig> CONFIGS = new LinkedBlockingQueue<>();
  private static volatile @Nullable Thread watcher;

  private Lifeline() {}

  static void watch() {
    System.setIn(InputStream.nullInputStream());
    watcher = Jvm.daemon("lifeline", Lifeline::readUntilClosed);
  }

  static ChildConfig nextConfig() throws InterruptedException {
    return CONFIGS.take();
  }

  private static void readUntilClosed() {
    FileChannel channel = new FileInputStream(FileDescriptor.in).getChannel();
    // Seen as a plain channel, or the stream would ask the pipe for its position.
    ReadableByteChannel pipe =
        new ReadableByteChannel() {
          @Override
          public int read(ByteBuffer into) throws IOException {
            return channel.read(into);
          }

          @Override
          public boolean isOpen() {
            return channel.isOpen();
          }

          @Override
          public void close() throws IOException {
            channel.close();
          }
        };
    try (ObjectInputStream in =
        new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(pipe)))) {
      while (true) {
        CONFIGS.add((ChildConfig) in.readObject());
      }
    } catch (IOException | ClassNotFoundException closed) {
      if (!Thread.currentThread().isInterrupted()) {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
      }
    }
  }

  /** Runtime.halt, without the 300 ms that the JVM would wait for the thread blocked on input. */
  static void halt(int status) {
    unblock();
    Runtime.getRuntime().halt(status);
  }

  /** Has an orderly exit do a last thing, after every other hook, and then spare that wait too. */
  static void atExit(Runnable task) {
    Runnable hook =
        () -> {
          task.run();
          unblock();
        };
    try {
      Method add =
          Class.forName("java.lang.Shutdown")
              .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
      add.setAccessible(true);
      add.invoke(null, LAST_SHUTDOWN_SLOT, false, hook);
    } catch (ReflectiveOperationException ignored) {
      // All that is done there only saves time.
    }
  }

  private static void unblock() {
    Optional.ofNullable(watcher).ifPresent(Thread::interrupt);
  }
}
