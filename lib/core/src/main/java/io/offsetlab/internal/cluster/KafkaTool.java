package io.offsetlab.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs one of Kafka's own command-line tools against the lab. */
public final class KafkaTool {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Map<String, String> MAIN_CLASSES =
      new TreeMap<>(
          Map.of(
              "kafka-consumer-groups", "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand",
              "kafka-console-consumer", "org.apache.kafka.tools.consumer.ConsoleConsumer",
              "kafka-topics", "org.apache.kafka.tools.TopicCommand"));

  private KafkaTool() {}

  /** Returns what the tool printed. The address and credentials are added to its arguments. */
  public static String run(Cluster cluster, String tool, List<String> arguments) {
    String mainClass = MAIN_CLASSES.get(tool.replaceFirst("\\.sh$", ""));
    if (mainClass == null) {
      throw new IllegalArgumentException(
          "There is no tool " + tool + ". Choose from " + MAIN_CLASSES.keySet() + ".");
    }
    boolean readsOnly = arguments.contains("--describe") || arguments.contains("--list");
    if (!cluster.backend().isOwn() && !readsOnly) {
      throw cluster.backend().refusal("run a tool other than to --describe or --list");
    }
    Path folder = cluster.workspace().newFolder("tool");
    Path config = folder.resolve("client.properties");
    Path output = folder.resolve("output.txt");
    Map<String, String> connection = cluster.backend().connection();
    PropertiesFile.write(config, connection);
    List<String> all = new ArrayList<>(List.of(mainClass, "--command-config", config.toString()));
    all.addAll(List.of("--bootstrap-server", requireNonNull(connection.get("bootstrap.servers"))));
    all.addAll(arguments);
    String archive = new ClassArchive(KafkaJars.all()).flag(folder.resolve("classes.txt"));
    List<String> flags = List.of(archive, "-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
    ProcessBuilder builder = new ProcessBuilder(KafkaJars.command(128, flags, all));
    Process process = Jvm.start(builder.redirectErrorStream(true).redirectOutput(output.toFile()));
    try {
      Await.until(tool + " to finish", LIMIT, () -> !process.isAlive());
      String printed = Folders.readIfPresent(output).strip();
      if (process.exitValue() != 0) {
        String head = printed.lines().limit(10).collect(joining("\n"));
        throw new LabException(tool + " ended with status " + process.exitValue() + ":\n" + head);
      }
      return printed;
    } finally {
      Jvm.kill(process);
      Folders.delete(folder);
    }
  }
}
