package io.offsetlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.Experiment;
import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Run;
import io.offsetlab.corpus.Corpus;
import io.offsetlab.corpus.Design;
import io.offsetlab.internal.report.Charts;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Words;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * Measures the lab beside its peers. Each figure of speed is a ratio of medians, with the two sides
 * taken in turn.
 */
public final class Bench {
  private static final int MILLION = 1_000_000;

  private final String ownClasspath = System.getProperty("java.class.path");
  private final String peerClasspath;

  private final Path build;

  private Bench(Path build) {
    this.build = build;
    peerClasspath =
        build.resolve("classes")
            + File.pathSeparator
            + Folders.readIfPresent(build.resolve("classpath.txt")).strip();
  }

  /**
   * Takes this module's build folder, then any of: start, crash, service, scale, explore. What
   * follows explore names the designs to run, if not all.
   */
  public static void main(String[] args) {
    Path build = Path.of(args[0]);
    List<String> words =
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : List.of("start", "crash", "service", "scale", "explore");
    int explore = words.indexOf("explore");
    List<String> parts = explore < 0 ? words : words.subList(0, explore);
    List<String> names = explore < 0 ? List.of() : words.subList(explore + 1, words.size());
    List<Design> designs = names.isEmpty() ? Corpus.all() : Corpus.named(names);
    System.out.println(
        Runtime.getRuntime().availableProcessors() + " cores, JDK " + Runtime.version());
    if (!parts.isEmpty()) {
      new Bench(build).speed(parts);
    }
    if (explore >= 0) {
      System.out.println();
      LossSearch.measure(designs, build.resolve("sinks"));
    }
  }

  private void speed(List<String> parts) {
    System.out.println("\n| Measure | Median | Beside | Ratio |\n|---|---|---|---|");
    for (String part : parts) {
      switch (part) {
        case "start" -> start();
        case "crash" -> CrashPoints.ofALoop();
        case "service" ->
            CrashPoints.ofTheService(
                build.resolve("../../../../.lab/jars/orders-service.jar").normalize(),
                build.resolve("orders.db"));
        case "scale" -> scale();
        default ->
            throw new IllegalArgumentException(
                "The parts are start, crash, service, scale and explore, not " + part + ".");
      }
    }
  }

  private void start() {
    for (int brokers : List.of(1, 3)) {
      Samples lab = new Samples("%.2f s");
      Samples kit = new Samples("%.2f s");
      for (int i = 0; i < 5; i++) {
        lab.add(launch(ownClasspath, LabStart.class, brokers));
        kit.add(launch(peerClasspath, TestKitStart.class, brokers));
      }
      lab.report(
          "Launch to first acknowledged record, " + Words.count(brokers, "broker"),
          kit,
          "test kit");
    }
  }

  /** Both sides run in a fresh JVM with its default settings, as a user's test would. */
  private static double launch(String classpath, Class<?> main, int brokers) {
    Path scratch =
        Folders.create(Folders.temporary().resolve("offsetlab.bench." + UUID.randomUUID()));
    long start = System.nanoTime();
    Process process =
        Jvm.start(
            new ProcessBuilder(
                    Jvm.executable(),
                    "-Djava.io.tmpdir=" + scratch,
                    "-cp",
                    classpath,
                    main.getName(),
                    Integer.toString(brokers))
                .redirectErrorStream(true));
    lineAfter(process, FirstRecord.ACKNOWLEDGED);
    double seconds = (System.nanoTime() - start) / 1e9;
    Await.until(main.getSimpleName() + " to end", Duration.ofMinutes(1), () -> !process.isAlive());
    Folders.delete(scratch);
    return seconds;
  }

  private static String lineAfter(Process process, String prefix) {
    return process
        .inputReader(UTF_8)
        .lines()
        .filter(line -> line.startsWith(prefix))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No line began with " + prefix))
        .substring(prefix.length());
  }

  static Experiment safeLoop(Lab lab) {
    return lab.experiment("bench")
        .consumerConfig("enable.auto.commit", false)
        .consumer(PlainLoop.LOOP);
  }

  private void scale() {
    Samples observed = new Samples("%,.0f a second");
    Samples unobserved = new Samples("%,.0f a second");
    Samples largeTime = new Samples("%.1f s");
    Samples smallTime = new Samples("%.1f s");
    Samples largeHeap = new Samples("%.1f MB");
    Samples smallHeap = new Samples("%.1f MB");
    try (Lab lab = Lab.start()) {
      safeLoop(lab).records(MILLION / 10).run().chart();
      for (int i = 0; i < 5; i++) {
        Run plain = safeLoop(lab).records(MILLION).run().assertNoLoss();
        observed.add(plain.recordsPerSecond());
        unobserved.add(unobserved(lab, plain.topic()));
        crashAndChart(lab, MILLION, largeTime, largeHeap);
        crashAndChart(lab, MILLION / 10, smallTime, smallHeap);
      }
    }
    observed.report("Records under observation, 1,000,000", unobserved, "unobserved");
    largeTime.report("Time for a crash and its chart, 1,000,000 records", smallTime, "100,000");
    largeHeap.report("Heap that the run holds, 1,000,000 records", smallHeap, "100,000");
  }

  private static void crashAndChart(Lab lab, int records, Samples time, Samples heap) {
    double before = heapMegabytes();
    long start = System.nanoTime();
    Run run =
        safeLoop(lab).records(records).fault(Fault.halt().afterRecords(records / 2 + 250)).run();
    Charts.png(run.chart());
    time.add((System.nanoTime() - start) / 1e9);
    heap.add(heapMegabytes() - before);
    // Last, so that the run is still on the heap when that is measured.
    run.assertNoLoss();
  }

  private static double heapMegabytes() {
    System.gc();
    return (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1e6;
  }

  /** In a JVM with the same options as the lab's children. */
  private double unobserved(Lab lab, String topic) {
    List<String> command = Jvm.command(512);
    command.addAll(
        List.of(
            "-cp",
            ownClasspath,
            Unobserved.class.getName(),
            lab.bootstrapServers(),
            topic,
            Integer.toString(MILLION)));
    return rateOf(command);
  }

  /** Runs an {@link Unobserved} until it has given its rate. */
  static double rateOf(List<String> command) {
    Process process = Jvm.start(new ProcessBuilder(command).redirectErrorStream(true));
    try {
      return Double.parseDouble(lineAfter(process, Unobserved.RATE));
    } finally {
      Jvm.kill(process);
    }
  }
}
