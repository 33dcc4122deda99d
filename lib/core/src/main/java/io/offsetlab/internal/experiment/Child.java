package io.offsetlab.internal.experiment;

import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** One child JVM: its orders go in on standard input, which then stays open as its lifeline. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path folder;
  private final Runnable onEnd;
  private final Output output;

  /** Writes on a thread of its own, as a large shipment blocks until the child reads it. */
  private final ExecutorService sender;

  private @Nullable ObjectOutputStream input;

  Child(ProcessBuilder command, Path folder, Runnable onEnd) {
    this.process = Jvm.start(command.redirectErrorStream(true));
    this.folder = folder;
    this.onEnd = onEnd;
    this.output = new Output(process.getInputStream());
    this.sender =
        Executors.newSingleThreadExecutor(
            task -> {
              Thread thread = new Thread(task, "offsetlab-orders");
              thread.setDaemon(true);
              return thread;
            });
  }

  Path folder() {
    return folder;
  }

  Output output() {
    return output;
  }

  void send(Orders orders) {
    sender.execute(
        () -> {
          try {
            if (input == null) {
              input = new ObjectOutputStream(process.getOutputStream());
            }
            input.writeObject(orders);
            input.flush();
          } catch (IOException ignored) {
            // The child is dead, and its exit is reported with its last output.
          }
        });
  }

  boolean isAlive() {
    return process.isAlive();
  }

  int exitStatus() {
    return process.exitValue();
  }

  /** SIGTERM. Through the handle, as Process.destroy would also cut the lifeline. */
  void terminate() {
    process.toHandle().destroy();
  }

  void kill() {
    Jvm.kill(process);
  }

  @Override
  public void close() {
    kill();
    sender.shutdownNow();
    process.destroy();
    onEnd.run();
    Folders.delete(folder);
  }
}
