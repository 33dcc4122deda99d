package io.offsetlab.internal.subject;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.UserFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Finds the kafka-clients jar that a child is to run on. */
public final class ClientJars {
  private static final Duration FETCH_LIMIT = Duration.ofMinutes(2);

  private ClientJars() {}

  public static Path own() {
    return Jvm.origin(KafkaConsumer.class).orElseThrow();
  }

  /** From the local Maven repository, where Maven is asked to put it if it is not there yet. */
  public static synchronized Path of(String version, Path scratch) {
    Optional<Path> found = find(version);
    if (found.isPresent()) {
      return found.get();
    }
    String artifact = "org.apache.kafka:kafka-clients:" + version;
    Path log = scratch.resolve("maven.log");
    String advice =
        "kafka-clients %s is not in the local Maven repository, and could not be".formatted(version)
            + " fetched. Check the version, and with a network run: mvn dependency:get -Dartifact="
            + artifact;
    String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:get";
    ProcessBuilder builder =
        new ProcessBuilder("mvn", "-B", "-q", goal, "-Dtransitive=false", "-Dartifact=" + artifact);
    builder.directory(scratch.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    // Maven must take the same folder for the home, even for a user with no passwd entry.
    UserFolders.home().ifPresent(home -> builder.command().add("-Duser.home=" + home));
    Process maven;
    try {
      maven = builder.start();
    } catch (IOException noMaven) {
      throw new LabException(advice, noMaven);
    }
    try {
      Await.until("Maven to fetch " + artifact, FETCH_LIMIT, () -> !maven.isAlive());
    } finally {
      Jvm.kill(maven);
    }
    return find(version).orElseThrow(() -> new LabException(advice));
  }

  private static Optional<Path> find(String version) {
    String file = version + "/kafka-clients-" + version + ".jar";
    Stream<Path> inHome =
        UserFolders.home().stream()
            .map(home -> home.resolve(".m2/repository/org/apache/kafka/kafka-clients/" + file));
    return Stream.concat(Stream.of(own().resolveSibling("../" + file).normalize()), inHome)
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
