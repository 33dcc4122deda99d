package io.offsetlab.internal.support;

import static java.util.stream.Collectors.joining;

import io.offsetlab.LabException;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts and ends the lab's JVMs, which are small and quick to start. */
public final class Jvm {
  public static final String COLLECTOR = "-XX:+UseSerialGC";

  /** Tells the lab's own threads from a subject's. */
  public static final String THREAD_PREFIX = "offsetlab-";

  /** A JVM takes options from these. Only a subject gets them, and on its command line. */
  public static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** Where the probe finds threads, timers and their tasks. */
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.vm");

  private Jvm() {}

  public static String executable() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** The start of a command line: the java of this JVM, a capped heap and the quickest start-up. */
  public static List<String> command(int heapMegabytes) {
    List<String> command =
        new ArrayList<>(
            List.of(
                executable(),
                "-Xms16m",
                "-Xmx" + heapMegabytes + "m",
                "-XX:MetaspaceSize=64m",
                COLLECTOR,
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xlog:disable",
                "-Dfile.encoding=UTF-8",
                "-Dstdout.encoding=UTF-8",
                "-Dstderr.encoding=UTF-8",
                LeanMain.OPTION,
                "--enable-native-access=ALL-UNNAMED"));
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    return command;
  }

  public static String classpath(Collection<Path> entries) {
    return entries.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }

  /** The jar or folder that a class came from, if it came from one. */
  public static Optional<Path> origin(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null ? Optional.empty() : file(source.getLocation());
  }

  public static Optional<Path> file(@Nullable URL url) {
    if (url == null || !url.getProtocol().equals("file")) {
      return Optional.empty();
    }
    try {
      return Optional.of(Path.of(url.toURI()));
    } catch (URISyntaxException unescaped) {
      return Optional.of(Path.of(url.getPath()));
    }
  }

  public static Process start(ProcessBuilder builder) {
    OPTION_VARIABLES.forEach(builder.environment()::remove);
    return startAsItIs(builder);
  }

  public static Process startAsItIs(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new LabException(
          "Could not start " + builder.command().get(0) + ": " + e.getMessage(), e);
    }
  }

  /** SIGKILL to the process and all it started; returns once it is gone, interrupted or not. */
  public static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      // Through the handle: Process.destroy would also close the output that is still to be read.
      process.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
  }

  public static Thread newDaemon(String name, Runnable task) {
    Thread thread = new Thread(task, THREAD_PREFIX + name);
    thread.setDaemon(true);
    return thread;
  }

  public static Thread daemon(String name, Runnable task) {
    Thread thread = newDaemon(name, task);
    thread.start();
    return thread;
  }
}
