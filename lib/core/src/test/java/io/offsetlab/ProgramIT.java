package io.offsetlab;

import static io.offsetlab.Loops.assertFates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.support.Jvm;
import io.offsetlab.programs.Shop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole programs under the agent. */
@Tag("slow")
class ProgramIT {
  private static final String HANDLERS = Shop.class.getName() + "$Handlers#";

  @TempDir Path folder;

  private static Program shop(String mode, String handler, Path kafkaClients) {
    String classpath =
        Jvm.classpath(
            List.of(
                Jvm.origin(Shop.class).orElseThrow(),
                kafkaClients,
                Jvm.origin(org.slf4j.Logger.class).orElseThrow()));
    return Program.main(Shop.class.getName(), classpath).args(mode).handler(HANDLERS + handler);
  }

  private static Program shop(String mode, String handler) {
    return shop(mode, handler, Jvm.origin(KafkaConsumer.class).orElseThrow());
  }

  private static Experiment with(Program program) {
    return Lab.shared().experiment("shop").topic("shop").group("shop").records(20).program(program);
  }

  @ParameterizedTest
  @ValueSource(strings = {"record", "text", "item", "overloaded", "inherited"})
  void getsTheVerdictAndOffsetsOfTheSameLoopAsALambda(String mode) {
    Fault halt = Fault.halt().afterRecords(14);
    Run program = with(shop(mode, mode)).fault(halt).run();
    Run lambda = Loops.base().fault(halt).run();
    assertFates(program, "none", "10-13", "none");
    assertThat(program.verdict()).isEqualTo(lambda.verdict());
    assertThat(program.duplicated()).isEqualTo(lambda.duplicated());
    assertThat(program.atFault()).hasToString(lambda.atFault().toString());
  }

  @Test
  void copiesThatRunSideBySideKeepTheirRecordsApart() {
    List<Run> runs =
        with(shop("record", "record")).parallelism(2).sweep(Fault.halt(), 12, 14).runs();
    assertFates(runs.get(0), "none", "10-11", "none");
    assertFates(runs.get(1), "none", "10-12", "none");
    assertFates(runs.get(2), "none", "10-13", "none");
  }

  @Test
  void aBatchCountsAllAtOnce() {
    assertFates(
        with(shop("batch", "batch")).fault(Fault.halt().afterRecords(14)).run(),
        "none",
        "10-19",
        "none");
  }

  @Test
  void keepsItsOwnThreeXClientButNotItsAddressOrLogin() throws IOException {
    try (ServerSocket production = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Program program =
          shop(
                  "record",
                  "record",
                  Path.of("target/other-clients/kafka-clients-3.9.1.jar").toAbsolutePath())
              .env("BROKERS", "127.0.0.1:" + production.getLocalPort());
      Run run = with(program).fault(Fault.kill().afterCommits(1)).run();
      assertThat(run.verdict()).as("%s", run).isEqualTo(Verdict.CLEAN);
      assertThat(Files.readString(run.save(folder.resolve("report.html"))))
          .contains("max.poll.records=10", "committed offset 0")
          .doesNotContain("top-secret");
      production.setSoTimeout(1);
      assertThatThrownBy(production::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void sigtermRunsItsHooks() {
    assertFates(
        with(shop("leave", "record")).fault(Fault.terminate().afterRecords(4)).run(),
        "4-9",
        "none",
        "none");
  }

  @Test
  void aCallThatCannotBeTracedIsInconclusive() {
    Run run = with(shop("total", "total")).quietTime(Duration.ofSeconds(1)).run();
    assertThat(run.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(run.toString()).contains("#total(Integer) could not be traced to an offset");
  }

  @Test
  void retriesCountAndDeadLettersAreSkipped() {
    Run run =
        with(shop("retry", "record")).retryTopics("shop-retry").deadLetterTopics("shop-dead").run();
    assertThat(run.verdict()).as("%s", run).isEqualTo(Verdict.CLEAN);
    assertThat(run.skipped()).hasToString("4");
    assertThat(run.processed()).hasToString("0-3, 5-19");
  }

  private Experiment writingAFile(String mode) {
    return with(shop(mode, mode).env("SINK", folder.resolve("sink").toString()))
        .quietTime(Duration.ofSeconds(1));
  }

  private Sink file() {
    Path file = folder.resolve("sink");
    return Sink.of("the file", () -> Files.readAllLines(file))
        .resetWith(() -> Files.write(file, List.of()));
  }

  @Test
  void onlyTheSinkShowsThatAHandOffLoses() {
    Experiment handOff = writingAFile("handOff").fault(Fault.halt().afterCommits(1));
    assertThat(handOff.run().verdict()).isEqualTo(Verdict.CLEAN);
    Run run = handOff.sink(file()).run();
    assertThat(run.verdict()).as("%s", run).isEqualTo(Verdict.LOST);
    assertThat(run.lost().offsets(0)).contains(9L).doesNotContain(10L, 19L);
  }

  @Test
  void onlyTheSinkShowsThatARollbackLoses() {
    Experiment rollback = writingAFile("inTransaction");
    assertThat(rollback.run().verdict()).isEqualTo(Verdict.CLEAN);
    assertThatThrownBy(
            rollback.sink(Sink.of("the file", () -> Files.readAllLines(folder.resolve("sink"))))
                ::run)
        .hasMessageContaining("already holds 10 keys");
    assertFates(rollback.sink(file()).run(), "10-19", "none", "none");
  }

  @Test
  @EnabledForJreRange(minVersion = 25, maxVersion = 25)
  void aJarStartsFromItsArchiveAndIsStillWovenForEachRun() throws IOException {
    Path jar = shopWithItsLibraries();
    List<Boolean> archived = new ArrayList<>();
    Fault look = Fault.step("look", stage -> archived.add(isAnArchiveInUse())).afterRecords(1);
    for (String mode : List.of("record", "record", "item")) {
      Program program = Program.jar(jar).args(mode).handler(HANDLERS + mode);
      Run run = with(program).fault(look).fault(Fault.halt().afterRecords(14)).run();
      assertFates(run, "none", "10-13", "none");
    }
    Program otherHandler = Program.jar(jar).args("record").handler(HANDLERS + "unused");
    assertThatThrownBy(with(otherHandler).quietTime(Duration.ofSeconds(1))::run)
        .hasMessageContaining("was never called");

    // A build may keep a jar's size and time, which is all that the JVM would compare.
    FileTime built = Files.getLastModifiedTime(jar);
    Files.setLastModifiedTime(Files.write(jar, Files.readAllBytes(jar)), built);
    with(Program.jar(jar).args("record").handler(HANDLERS + "record")).fault(look).run();
    assertThat(archived).containsExactly(false, false, true, false);
  }

  private Path shopWithItsLibraries() throws IOException {
    Path jar =
        Files.copy(Jvm.origin(KafkaConsumer.class).orElseThrow(), folder.resolve("shop.jar"));
    try (FileSystem into = FileSystems.newFileSystem(jar);
        FileSystem slf4j =
            FileSystems.newFileSystem(Jvm.origin(org.slf4j.Logger.class).orElseThrow())) {
      copy(slf4j.getPath("/"), "org", into);
      copy(Jvm.origin(Shop.class).orElseThrow(), "io/offsetlab/programs", into);
      Files.writeString(
          into.getPath(JarFile.MANIFEST_NAME), "Main-Class: " + Shop.class.getName() + "\n");
    }
    return jar;
  }

  private static void copy(Path root, String tree, FileSystem into) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve(tree))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = into.getPath("/" + root.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  /** The JVM itself flags each class that it took from an archive, with an S. */
  private static boolean isAnArchiveInUse() {
    ProcessHandle program =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().commandLine().orElse("").contains("shop.jar"))
            .findFirst()
            .orElseThrow();
    String jcmd = Path.of(Jvm.executable()).resolveSibling("jcmd").toString();
    List<String> classes =
        Jvm.start(new ProcessBuilder(jcmd, Long.toString(program.pid()), "VM.classes"))
            .inputReader()
            .lines()
            .filter(line -> line.strip().endsWith(" org.apache.kafka.common.TopicPartition"))
            .toList();
    assertThat(classes).hasSize(1);
    return classes.get(0).matches(".* [A-Z]*S[A-Z]* .*");
  }

  @Test
  void aMissingJar() {
    assertThatThrownBy(with(Program.jar(folder.resolve("shop.jar")).handler("a.B#c"))::run)
        .hasMessageContainingAll("no jar at", "shop.jar");
  }

  @Test
  void aHandlerThatDoesNotExist() {
    assertThatThrownBy(with(shop("record", "recrod"))::run)
        .hasMessageContainingAll("has no method recrod", "record");
  }

  @Test
  void aHandlerThatIsNeverCalled() {
    assertThatThrownBy(with(shop("record", "unused")).quietTime(Duration.ofSeconds(1))::run)
        .hasMessageContainingAll("was never called", "shop is starting");
  }

  @Test
  void aWrongTopic() {
    assertThatThrownBy(with(shop("record", "record")).topic("store")::run)
        .hasMessageContainingAll("Use .topic(\"shop\")", "shop is starting");
  }

  @Test
  void aWrongGroup() {
    assertThatThrownBy(with(shop("record", "record")).group("store")::run)
        .hasMessageContainingAll("Use .group(\"shop\")", "shop is starting");
  }

  @Test
  void aProgramThatExitsAtOnce() {
    assertThatThrownBy(with(shop("exit", "record"))::run)
        .hasMessageContainingAll("exited with status 5", "lock file is in the way");
  }

  @Test
  void aProgramThatFailsOnlyOnRestartNeverPasses() {
    Run run =
        with(shop("once", "record").env("SINK", folder.resolve("lock").toString()))
            .fault(Fault.halt().afterRecords(20))
            .run();
    assertThatThrownBy(run::assertNoLoss)
        .hasMessageContainingAll("exited with status 5", "lock file is in the way");
  }
}
