package io.offsetlab.internal.subject;

import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.KafkaJars;
import io.offsetlab.internal.cluster.LocalBackend;
import io.offsetlab.internal.journal.SharedCounters;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.probe.ChildMain;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.LeanMain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Starts the JVMs that run loops, and keeps a few ready: one warmed ahead of need, and those that a
 * loop left as good as new.
 */
public final class Launcher implements AutoCloseable {

  /** A loop's classpath: the jars in the class-data archive, then the rest. */
  public record Classpath(List<Path> archived, List<Path> rest) {
    public static Classpath of(Path kafkaClients, List<Path> hosts) {
      List<Path> archived =
          Stream.of(
                  kafkaClients,
                  Jvm.origin(org.slf4j.Logger.class).orElseThrow(),
                  Jvm.origin(ChildMain.class).orElseThrow())
              .filter(entry -> !Files.isDirectory(entry))
              .distinct()
              .toList();
      Path own = ClientJars.own();
      return new Classpath(
          archived,
          hosts.stream().filter(entry -> !archived.contains(entry) && !entry.equals(own)).toList());
    }
  }

  /** {@code isCold} if it has yet to be sent its warm-up. */
  private record Spare(Child child, Classpath classpath, boolean isCold) {}

  /** Each holds about 100 MB. More are kept only while runs overlap, which soon take them. */
  private static final int MOST_SPARES = 2;

  private final Cluster cluster;
  private final String warmUpTopic;
  private final Set<List<Path>> archivesUsed = ConcurrentHashMap.newKeySet();
  private final BooleanSupplier crowded;
  private boolean topicReady;
  private boolean closed;
  private final List<Spare> spares = new ArrayList<>();

  /** No spare is started while {@code crowded} says that the cores have no idle time. */
  public Launcher(Cluster cluster, String warmUpTopic, BooleanSupplier crowded) {
    this.crowded = crowded;
    this.cluster = cluster;
    this.warmUpTopic = warmUpTopic;
  }

  /** A JVM that awaits its task. With {@code warm}, a new one first exercises the client. */
  synchronized Child take(Classpath classpath, boolean warm) {
    Optional<Spare> ready = spareFor(classpath);
    if (ready.isPresent()) {
      spares.remove(ready.get());
      return ready.get().child();
    }
    Child child = start(classpath);
    if (warm) {
      warmUp(child);
    }
    return child;
  }

  /** Makes sure that a spare for this classpath is on its way. */
  synchronized void prepare(Classpath classpath) {
    if (!closed && !crowded.getAsBoolean() && spareFor(classpath).isEmpty()) {
      Child child = start(classpath);
      if (topicReady) {
        warmUp(child);
      }
      keep(new Spare(child, classpath, !topicReady));
    }
  }

  private Optional<Spare> spareFor(Classpath classpath) {
    return spares.stream()
        .filter(spare -> spare.classpath().equals(classpath) && spare.child().isAlive())
        .findFirst();
  }

  private synchronized void keep(Spare spare) {
    spares.add(spare);
    while (spares.size() > (closed ? 0 : crowded.getAsBoolean() ? 4 * MOST_SPARES : MOST_SPARES)) {
      spares.remove(0).child().close();
    }
  }

  public synchronized void topicIsReady() {
    spares.stream().filter(Spare::isCold).forEach(spare -> warmUp(spare.child()));
    topicReady = true;
  }

  private Child start(Classpath classpath) {
    Path folder = cluster.workspace().newFolder("child");
    Path classList = folder.resolve("classes.txt");
    ClassArchive archive = new ClassArchive(classpath.archived());
    archivesUsed.add(classpath.archived());
    ProcessBuilder builder = new ProcessBuilder();
    List<String> command = Child.command(builder, folder, List.of());
    command.add(archive.flag(classList));
    // Or each method that the probe calls by name would first have code generated for it.
    command.add("-Djdk.reflect.useNativeAccessorOnly=true");
    command.add("-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider");
    command.add("-Dslf4j.internal.verbosity=ERROR");
    Stream<Path> entries = Stream.concat(classpath.archived().stream(), classpath.rest().stream());
    command.addAll(List.of("-cp", Jvm.classpath(entries.toList())));
    command.addAll(LeanMain.running(ChildMain.class));
    return new Child(
        builder.command(command),
        false,
        folder,
        () -> archive.learn(classList),
        again -> keep(new Spare(again, classpath, false)));
  }

  private void warmUp(Child child) {
    Path counters = child.folder().resolve("warm-up.counters");
    SharedCounters.create(counters);
    String journal = child.folder().resolve("warm-up.journal").toString();
    List<String> name = List.of(warmUpTopic);
    child.send(
        new ChildConfig(
            0,
            0,
            journal,
            counters.toString(),
            new ChildConfig.Names(name, name, List.of(), warmUpTopic),
            new HashMap<>(cluster.backend().connection()),
            Duration.ZERO,
            false,
            false,
            List.of(),
            new ChildConfig.WarmUp()));
  }

  /** True if a lab of this JVM's would start its brokers and children from class-data archives. */
  public static boolean hasArchives() {
    return new ClassArchive(KafkaJars.all()).exists()
        && new ClassArchive(Classpath.of(ClientJars.own(), List.of()).archived()).exists();
  }

  /** Builds the archives that are missing, for the next lab's sake. */
  public void buildArchives() {
    if (!Thread.currentThread().isInterrupted()) {
      archivesUsed.forEach(jars -> new ClassArchive(jars).build());
      LocalBackend.buildArchive();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    spares.forEach(spare -> spare.child().dismiss(new ClassArchive(spare.classpath().archived())));
    spares.clear();
  }
}
