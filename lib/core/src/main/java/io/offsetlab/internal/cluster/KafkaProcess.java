package io.offsetlab.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One broker or controller, as a child JVM. */
final class KafkaProcess {
  private static final int HEAP_MEGABYTES = 256;
  private static final String CAUSE =
      "(Caused by: |Exception in .*|Terminating due to )?[\\w.$]+(Exception|Error)\\b.*";

  private final String name;
  private final Path folder;
  private final String clusterId;
  private final ClassArchive archive;
  private volatile @Nullable Process process;
  private @Nullable Process guard;

  KafkaProcess(
      String name,
      Path folder,
      String clusterId,
      ClassArchive archive,
      Map<String, String> config) {
    this.name = name;
    this.folder = Folders.create(folder);
    this.clusterId = clusterId;
    this.archive = archive;
    Map<String, String> complete = new TreeMap<>(config);
    complete.put("log.dirs", logDirectory().toString());
    PropertiesFile.write(configFile(), complete);
  }

  Path logDirectory() {
    return folder.resolve("data");
  }

  private Path configFile() {
    return folder.resolve("server.properties");
  }

  private Path logFile() {
    return folder.resolve("server.log");
  }

  private Path classList() {
    return folder.resolve("classes.txt");
  }

  synchronized void launch() {
    List<String> flags =
        List.of(
            archive.flag(classList()),
            // Room to boot with hardly a collection.
            "-Xms96m",
            "-XX:NewSize=56m",
            // Kafka would start all of Log4j, only to offer its levels over JMX.
            "-Dlog4j2.loggerContextFactory=org.apache.logging.log4j.simple.SimpleLoggerContextFactory",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true");
    List<String> arguments = List.of(KafkaMain.BROKER, configFile().toString(), clusterId);
    List<String> command = KafkaJars.command(HEAP_MEGABYTES, flags, arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    process = Jvm.start(builder.redirectErrorStream(true).redirectOutput(logFile().toFile()));
  }

  synchronized void close() {
    Optional.ofNullable(process).ifPresent(archive::finishList);
    kill();
  }

  synchronized void kill() {
    Process running = process;
    process = null;
    if (running != null) {
      dismissGuard();
      Jvm.kill(running);
      archive.learn(classList());
    }
  }

  /**
   * A stopped process cannot watch its input, so a small shell does it instead: the shell stops the
   * broker, and continues it on a line of input or kills it if the input ends first.
   */
  synchronized void pause() {
    String script =
        "trap '' INT TERM HUP; kill -STOP \"$1\"; echo; if read -r _; then kill -CONT \"$1\"; else"
            + " kill -KILL \"$1\"; fi";
    String pid = Long.toString(requireNonNull(process).pid());
    guard = Jvm.start(new ProcessBuilder("sh", "-c", script, "offsetlab-guard", pid));
    try {
      guard.getInputStream().read();
    } catch (IOException e) {
      throw new LabException("Could not pause " + name + ": " + e, e);
    }
  }

  synchronized void resume() {
    dismissGuard();
  }

  private void dismissGuard() {
    if (guard != null) {
      try (OutputStream input = guard.getOutputStream()) {
        input.write('\n');
      } catch (IOException guardIsGone) {
        Jvm.kill(guard);
      }
      guard.onExit().join();
      guard = null;
    }
  }

  boolean diedUnasked() {
    Process running = process;
    return running != null && !running.isAlive();
  }

  /** Why the process ended, from its log, and where that log is. */
  String obituary() {
    String log = Folders.readIfPresent(logFile());
    List<String> causes = log.lines().filter(line -> line.matches(CAUSE)).toList();
    Process ended = process;
    int status = ended == null ? -1 : ended.exitValue();
    String cause;
    if (folder.toFile().getUsableSpace() < 1 << 20) {
      cause = "the disk is full. Free some space under " + Folders.temporary();
    } else if (status == 137) {
      cause = "something outside the lab killed it, perhaps because memory ran out";
    } else if (status > 128) {
      cause = "something outside the lab sent it signal " + (status - 128);
    } else if (causes.isEmpty()) {
      cause = Words.lastLines(log, 5);
    } else {
      cause = causes.get(causes.size() - 1).replaceFirst("^Caused by: ", "");
    }
    return name + " ended with status " + status + ": " + cause + "\nIts log is " + logFile();
  }

  @Override
  public String toString() {
    return name + " (log: " + logFile() + ")";
  }
}
