package io.offsetlab;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.support.Jvm;
import io.offsetlab.programs.OldClientUser;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's build, such as Spring Boot's, may put an older kafka-clients under the lab itself. */
@Tag("slow")
class OldClientIT {
  private static final String OLDEST = "3.1.2";

  @Test
  void theLabWorksOnTheOldestClient(@TempDir Path folder) throws Exception {
    Path own = Jvm.origin(KafkaConsumer.class).orElseThrow();
    Path old = fetchOldest(own);
    List<Path> classpath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .map(entry -> entry.equals(own) ? old : entry)
            .toList();
    Path output = folder.resolve("output.txt");
    Process user =
        new ProcessBuilder(
                Jvm.executable(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Jvm.classpath(classpath),
                OldClientUser.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      boolean ended = user.waitFor(2, TimeUnit.MINUTES);
      String printed = Files.readString(output);
      assertThat(printed.lines())
          .contains(
              "client: " + OLDEST,
              "producer: DUPLICATED 3",
              "consumer: DUPLICATED 10-13",
              "replicas: [0, 1, [1], [1], []]");
      assertThat(ended && user.exitValue() == 0).as("a clean exit after %s", printed).isTrue();
    } finally {
      Jvm.kill(user);
    }
  }

  /** A run on that version leaves its jar in the local Maven repository. */
  private static Path fetchOldest(Path own) {
    Loops.base().clientVersion(OLDEST).run().assertNoLoss();
    String jar = OLDEST + "/kafka-clients-" + OLDEST + ".jar";
    return Stream.of(
            own.getParent().resolveSibling(jar),
            Path.of(
                System.getProperty("user.home"),
                ".m2/repository/org/apache/kafka/kafka-clients",
                jar))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseThrow();
  }
}
