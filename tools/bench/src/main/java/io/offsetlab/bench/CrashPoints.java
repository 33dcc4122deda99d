package io.offsetlab.bench;

import io.offsetlab.Experiment;
import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Program;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What a crash point costs, for a loop and for notebook 10's service. */
final class CrashPoints {
  private static final int ROUNDS = 3;
  private static final int POINTS = 100;
  private static final int SERVICE_POINTS = 4;

  private CrashPoints() {}

  static void ofALoop() {
    Samples quick = new Samples("%.2f s");
    Samples slow = new Samples("%.1f s");
    Samples sweep = new Samples("%.1f s");
    Samples processor = new Samples("%.1f s");
    Samples bare = new Samples("%.1f s");
    // Closing a lab builds the archives that it lacked.
    try (Lab lab = Lab.start()) {
      Bench.safeLoop(lab).fault(Fault.halt().afterRecords(35)).run();
    }
    try (Lab lab = Lab.start()) {
      Experiment base = Bench.safeLoop(lab).records(POINTS).consumerConfig("max.poll.records", 10);
      Experiment crash = base.fault(Fault.halt().afterRecords(35));
      bareConsumers(lab, crash.run().topic(), 1);
      for (int i = 0; i < ROUNDS; i++) {
        slow.time(() -> crash.removeDeadMembers(false).run().assertNoLoss());
        for (int j = 0; j < 3; j++) {
          quick.time(() -> crash.run().assertNoLoss());
        }
        double before = endedChildrenSeconds() + livingSeconds();
        sweep.time(() -> base.sweep(Fault.halt(), 1, POINTS).assertNoLoss());
        processor.add(endedChildrenSeconds() + livingSeconds() - before);
        bare.add(bareConsumers(lab, base.run().topic(), POINTS));
      }
    }
    quick.report("One crash experiment, 100 records", slow, "waiting out the session");
    sweep.report("100 crash points of a plain loop", slow, "that one slow crash");
    processor.report(
        "Their processor time, with the brokers and the lab", bare, "100 bare consumers");
  }

  /**
   * Runs each in a fresh JVM to its first record, two at a time, and returns their processor time.
   */
  private static double bareConsumers(Lab lab, String topic, int count) {
    List<Path> jars =
        List.of(
            Jvm.origin(KafkaConsumer.class).orElseThrow(),
            Jvm.origin(org.slf4j.Logger.class).orElseThrow());
    ClassArchive archive = new ClassArchive(jars);
    Path classList = Folders.temporary().resolve("offsetlab-bench-" + UUID.randomUUID());
    List<String> command = Jvm.command(512);
    command.addAll(
        List.of(
            archive.flag(classList),
            "-cp",
            Jvm.classpath(jars) + File.pathSeparator + System.getProperty("java.class.path")));
    command.addAll(List.of(Unobserved.class.getName(), lab.bootstrapServers(), topic, "1"));
    double before = endedChildrenSeconds();
    IntStream.range(0, count).parallel().forEach(i -> Bench.rateOf(command));
    double seconds = endedChildrenSeconds() - before;
    archive.learn(classList);
    archive.build();
    Folders.delete(classList);
    return seconds;
  }

  /** Linux counts these in hundredths of a second, in the 16th and 17th fields. */
  private static double endedChildrenSeconds() {
    String[] fields = Folders.readIfPresent(Path.of("/proc/self/stat")).split(" ", -1);
    return (Long.parseLong(fields[15]) + Long.parseLong(fields[16])) / 100.0;
  }

  private static double livingSeconds() {
    ProcessHandle self = ProcessHandle.current();
    return Stream.concat(Stream.of(self), self.descendants())
            .mapToLong(each -> each.info().totalCpuDuration().orElse(Duration.ZERO).toMillis())
            .sum()
        / 1e3;
  }

  static void ofTheService(Path jar, Path database) {
    Samples point = new Samples("%.1f s");
    Samples plain = new Samples("%.1f s");
    List<ProducerRecord<String, String>> orders =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    new ProducerRecord<>(
                        "orders",
                        "order-" + i,
                        "{\"id\": \"order-%s\", \"item\": \"tea\", \"quantity\": 1}".formatted(i)))
            .toList();
    Program service =
        Program.jar(jar)
            .handler("com.example.orders.OrderBook#store")
            .env("ORDERS_DB", "${OFFSETLAB_DIR}/orders.db");
    try (Lab lab = Lab.start()) {
      Experiment base =
          lab.experiment("service")
              .topic("orders")
              .group("orders")
              .partitions(3)
              .records(orders)
              .program(service);
      // The second run makes the service's class archive, as an exploration's first does.
      base.run();
      base.run();
      for (int i = 0; i < ROUNDS; i++) {
        long start = System.nanoTime();
        base.sweep(Fault.halt(), 1, SERVICE_POINTS).assertNoLoss();
        point.add((System.nanoTime() - start) / 1e9 / SERVICE_POINTS);
        plain.add(plainStart(lab, jar, database));
      }
    }
    point.report(
        "A crash point of notebook 10's service", plain, "one plain start to its first record");
  }

  /** With the JVM's defaults, on the topic that the last run left. */
  private static double plainStart(Lab lab, Path jar, Path database) {
    Folders.delete(database);
    lab.tool("kafka-consumer-groups", "--delete", "--group", "orders");
    ProcessBuilder builder =
        new ProcessBuilder(
            Jvm.executable(),
            "-jar",
            jar.toString(),
            "--spring.kafka.bootstrap-servers=" + lab.bootstrapServers(),
            "--spring.kafka.consumer.auto-offset-reset=earliest");
    builder.environment().put("ORDERS_DB", database.toString());
    long start = System.nanoTime();
    Process process =
        Jvm.start(
            builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD));
    try {
      Await.until(
          "the service's first order",
          Duration.ofMinutes(1),
          () -> Folders.readIfPresent(database).contains("order-"));
      return (System.nanoTime() - start) / 1e9;
    } finally {
      Jvm.kill(process);
    }
  }
}
