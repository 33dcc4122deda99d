package io.offsetlab.internal.subject;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.probe.Shipment;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One child process. A JVM's task goes in on standard input, which then stays open as its lifeline.
 * A command has a {@link Signaller} for that, and gets each signal in its whole tree.
 */
public final class Child implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 512;

  private final String mark;
  private final Process process;
  private final Path folder;
  private final Runnable onEnd;
  private final java.util.function.Consumer<Child> onReuse;
  private boolean closed;
  private final Output output;

  /** Writes on a thread of its own, as a large shipment blocks until the child reads it. */
  private final ExecutorService sender;

  private volatile @Nullable ObjectOutputStream input;

  private final boolean isCommand;
  private @Nullable Signaller signaller;

  /** A wrapper script may die of a signal at once, while what it started is still winding up. */
  private volatile List<ProcessHandle> signalled = List.of();

  /** {@code onReuse} is given the JVM as a new child, if its task has left it fit for another. */
  Child(
      ProcessBuilder command,
      boolean isCommand,
      Path folder,
      Runnable onEnd,
      java.util.function.Consumer<Child> onReuse) {
    this.mark = UUID.randomUUID().toString();
    this.sender = Executors.newSingleThreadExecutor(task -> Jvm.newDaemon("sender", task));
    this.onReuse = onReuse;
    command.environment().put(Signaller.MARK, mark);
    command.redirectErrorStream(true);
    this.isCommand = isCommand;
    this.process =
        isCommand
            ? Jvm.startAsItIs(command.redirectInput(new File("/dev/null")))
            : Jvm.start(command);
    this.signaller = isCommand ? new Signaller(process.pid(), mark, Signaller.Search.HERE) : null;
    this.folder = folder;
    this.onEnd = onEnd;
    this.output = new Output(process.getInputStream());
  }

  private Child(Child done) {
    this.mark = done.mark;
    this.sender = done.sender;
    this.input = done.input;
    this.isCommand = false;
    this.process = done.process;
    this.folder = done.folder;
    this.onEnd = done.onEnd;
    this.onReuse = done.onReuse;
    this.output = new Output(process.getInputStream());
  }

  /** The start of a subject's command line: the environment's options, the lab's, then its own. */
  static List<String> command(ProcessBuilder builder, Path folder, List<String> options) {
    List<String> command = Jvm.command(HEAP_MEGABYTES);
    String inherited =
        Jvm.OPTION_VARIABLES.stream()
            .map(name -> builder.environment().getOrDefault(name, ""))
            .collect(joining("\n"));
    if (!inherited.isBlank()) {
      Folders.write(folder.resolve("options"), inherited);
      command.add(1, "@" + folder.resolve("options"));
    }
    if (Pattern.compile("-XX:\\+Use\\w+GC\\b").matcher(inherited + options).find()) {
      command.remove(Jvm.COLLECTOR);
    }
    // Native libraries that a killed process unpacked are then deleted with its folder.
    command.add("-Dorg.sqlite.tmpdir=" + folder);
    command.addAll(options);
    return command;
  }

  Path folder() {
    return folder;
  }

  /** Ends a JVM that awaits its task, once the archive has all that it can tell. */
  void dismiss(ClassArchive archive) {
    archive.finishList(process);
    close();
  }

  Output output() {
    return output;
  }

  void send(ChildConfig config) {
    sender.execute(
        () -> {
          try {
            if (input == null) {
              input = new TaskStream(process.getOutputStream());
            }
            input.writeObject(config);
            input.reset();
            input.flush();
          } catch (IOException ignored) {
            // The child is dead, and its exit is reported with its last output.
          }
        });
  }

  private static final class TaskStream extends ObjectOutputStream {
    TaskStream(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      return object instanceof Record record ? new Shipment.Components(record) : object;
    }
  }

  boolean isAlive() {
    return (process.isAlive() && !output.isDone())
        || signalled.stream().anyMatch(each -> each.isAlive() && each.info().command().isPresent());
  }

  int exitStatus() {
    return output.isDone() ? 0 : process.exitValue();
  }

  /** SIGTERM goes through the handle, as Process.destroy would also cut the lifeline. */
  synchronized void signal(Action action) {
    if (output.isDone()) {
      return;
    }
    signalled = isCommand ? tree() : List.of(process.toHandle());
    if (action == Action.TERMINATE) {
      signalled.forEach(ProcessHandle::destroy);
    } else {
      signaller().send("INT", signalled);
    }
  }

  void freeze() {
    signaller().send("STOP", tree());
  }

  private List<ProcessHandle> tree() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  private synchronized Signaller signaller() {
    if (signaller == null) {
      signaller = new Signaller(process.pid(), mark, Signaller.Search.HERE);
    }
    return signaller;
  }

  /** SIGKILL to the child and to all that it started, even if it has died and left them orphans. */
  synchronized void kill() {
    if (closed || output.isDone()) {
      return;
    }
    Jvm.kill(process);
    signalled.forEach(ProcessHandle::destroyForcibly);
    signaller().killMarked();
  }

  @Override
  public void close() {
    // Outside the lock, as the launcher closes children while it holds its own.
    end().ifPresent(onReuse);
  }

  private synchronized Optional<Child> end() {
    if (closed) {
      return Optional.empty();
    }
    if (isAlive()) {
      kill();
    }
    closed = true;
    if (output.isDone() && signalled.isEmpty() && process.isAlive()) {
      return Optional.of(new Child(this));
    }
    Jvm.kill(process);
    if (signaller != null) {
      signaller.close();
    }
    sender.shutdownNow();
    process.destroy();
    onEnd.run();
    Folders.delete(folder);
    return Optional.empty();
  }
}
