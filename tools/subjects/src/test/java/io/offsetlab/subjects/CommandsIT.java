package io.offsetlab.subjects;

import static io.offsetlab.subjects.Subjects.EFFECTS;
import static io.offsetlab.subjects.Subjects.FILE;
import static io.offsetlab.subjects.Subjects.assertFates;
import static io.offsetlab.subjects.Subjects.environment;
import static io.offsetlab.subjects.Subjects.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.Experiment;
import io.offsetlab.Exploration;
import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Program;
import io.offsetlab.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Python and Node consumers, which the lab sees only on the wire and by their effects. */
class CommandsIT {
  private static Experiment example(String interpreter, String... words) {
    return running(command(interpreter, words));
  }

  private static Program command(String interpreter, String... words) {
    String clients = environment("OFFSETLAB_CLIENTS");
    return Program.command(clients + "/bin/" + interpreter)
        .args(words)
        .directory(Path.of("../../examples/clients"))
        .env("NODE_PATH", clients + "/node_modules");
  }

  @Test
  void aPostIsAnExactPoint() {
    Fault halt = Fault.halt().beforeRecord(14);
    assertFates(example("python", "kafka_python_consumer.py").fault(halt).run(), "none", "10-12");
    assertFates(
        example("python", "kafka_python_consumer.py", "--commit-first").fault(halt).run(),
        "13-19",
        "none");
  }

  @Test
  void confluentKafkaLosesTheRecordInHandUnlessItStoresOffsetsItself() {
    Fault interrupt = Fault.interrupt().afterRecords(5);
    Run run =
        example("python", "confluent_consumer.py", EFFECTS)
            .records(10)
            .sink(FILE)
            .fault(interrupt)
            .run();
    assertThat(run.lost().count()).as("%s", run).isEqualTo(1);
    example("python", "confluent_consumer.py", EFFECTS, "--store-after-work")
        .records(10)
        .sink(FILE)
        .fault(interrupt)
        .run()
        .assertNoLoss();
  }

  @Test
  void kafkajsLosesTheRestOfItsBatchUnlessItResolvesByHand() {
    Fault terminate = Fault.terminate().afterRecords(5);
    Run run =
        example("node", "kafkajs-consumer.js", EFFECTS)
            .records(50)
            .sink(FILE)
            .fault(terminate)
            .run();
    assertThat(run.lost().toString()).as("%s", run).matches("\\d+-49");
    example("node", "kafkajs-consumer.js", EFFECTS, "--resolve-by-hand")
        .records(50)
        .sink(FILE)
        .fault(terminate)
        .run()
        .assertNoLoss();
  }

  @Test
  @Tag("soak")
  void explorationsBySinkAloneTellEachLossyFormFromItsFix() {
    Map.of(
            List.of("python", "confluent_consumer.py"),
            "--store-after-work",
            List.of("node", "kafkajs-consumer.js"),
            "--resolve-by-hand")
        .forEach(
            (words, fix) -> {
              Experiment open = Lab.shared().experiment("subject").sink(FILE);
              assertThat(
                      open.program(command(words.get(0), words.get(1), EFFECTS))
                          .explore()
                          .failures())
                  .isNotEmpty();
              open.program(command(words.get(0), words.get(1), EFFECTS, fix))
                  .explore()
                  .assertNoLoss();
            });
  }

  /** A hand-off would look the same, and lose records as soon as its work outlasted the timer. */
  @Test
  void workThatEndsBeforeTheFirstCommitIsNoPass() {
    Exploration found =
        example("python", "confluent_consumer.py", EFFECTS, "--store-after-work")
            .records(10)
            .sink(FILE)
            .explore(Duration.ZERO);
    assertThatThrownBy(found::assertNoLoss)
        .hasMessageContaining("No commit was seen to fall inside its work");
  }

  /** Its timer falls just as 100 records are done, and runs ahead of any more. */
  @Test
  @Tag("soak")
  void aTimerThatFallsJustAfterLongWorkIsNoPass() {
    String handOff =
        """
        import os, queue, sys, threading, time
        from confluent_kafka import Consumer
        consumer = Consumer({"bootstrap.servers": os.environ["OFFSETLAB_BOOTSTRAP"],
                             "group.id": os.environ["OFFSETLAB_GROUP"], "enable.auto.commit": False})
        consumer.subscribe([os.environ["OFFSETLAB_TOPIC"]])
        keys = queue.Queue()
        def work():
            done = 0
            while True:
                key = keys.get()
                done = max(done, time.monotonic() - 0.05) + 0.07
                time.sleep(max(0, done - time.monotonic()))
                with open(sys.argv[1], "ab") as effects:
                    effects.write(key + b"\\n")
        threading.Thread(target=work, daemon=True).start()
        due = None
        while True:
            message = consumer.poll(0.005)
            if message is not None and not message.error():
                keys.put(message.key())
                due = due or time.monotonic() + 6.97
            if due and time.monotonic() > due:
                consumer.commit(asynchronous=False)
                due = None
        """;
    Experiment open =
        Lab.shared()
            .experiment("subject")
            .program(command("python", "-c", handOff, EFFECTS))
            .sink(FILE);
    assertThatThrownBy(open.records(100).explore(Duration.ZERO)::assertNoLoss)
        .hasMessageContaining("No commit was seen to fall inside its work");
    assertThat(open.explore().failures()).isNotEmpty();
  }

  @Test
  void aPasswordAmongItsWordsReachesNoMessage() {
    Program talker = Program.command("echo", "--password", "hunter22", "db.password=swordfish");
    assertThatThrownBy(running(talker)::run)
        .hasMessageContaining("--password [hidden] db.password=[hidden]");
  }

  @Test
  void aCommandThatNeverReachesTheLabIsStoppedWithItsTree(@TempDir Path folder) throws IOException {
    Path pid = folder.resolve("pid");
    Program idle =
        Program.command(
            "sh", "-c", "echo connecting; sleep 600 & echo $! >\"$0\"; wait", pid.toString());
    assertThatThrownBy(running(idle).timeLimit(Duration.ofSeconds(2))::run)
        .hasMessageContainingAll("reached the lab in 2 s", "OFFSETLAB_BOOTSTRAP", "connecting");
    assertThat(
            ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                .flatMap(process -> process.info().command()))
        .isEmpty();
  }
}
