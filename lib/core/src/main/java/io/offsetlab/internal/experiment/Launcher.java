package io.offsetlab.internal.experiment;

import io.offsetlab.internal.child.ChildMain;
import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.KafkaJars;
import io.offsetlab.internal.cluster.LocalBackend;
import io.offsetlab.internal.journal.Tally;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.LeanMain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts the JVMs that run loops, and keeps one started and warmed ahead of need. */
public final class Launcher implements AutoCloseable {
  static final int HEAP_MEGABYTES = 512;

  /** A loop's classpath: the jars in the class-data archive, then the rest. */
  record Classpath(List<Path> archived, List<Path> rest) {
    static Classpath of(Path kafkaClients, List<Path> hosts) {
      List<Path> archived = List.of(kafkaClients, Jvm.origin(org.slf4j.Logger.class).orElseThrow());
      Path own = ClientJars.own();
      return new Classpath(
          archived,
          hosts.stream().filter(entry -> !archived.contains(entry) && !entry.equals(own)).toList());
    }
  }

  private final Cluster cluster;
  private final String warmUpTopic;
  private final Set<List<Path>> archivesUsed = ConcurrentHashMap.newKeySet();
  private boolean topicReady;
  private boolean closed;
  private @Nullable Child spare;
  private @Nullable Classpath spareClasspath;

  Launcher(Cluster cluster, String warmUpTopic) {
    this.cluster = cluster;
    this.warmUpTopic = warmUpTopic;
  }

  /** A JVM that awaits its orders. With {@code warm}, a new one first exercises the client. */
  synchronized Child take(Classpath classpath, boolean warm) {
    Child ready = spare;
    if (ready != null && classpath.equals(spareClasspath) && ready.isAlive()) {
      spare = null;
      return ready;
    }
    Child child = start(classpath);
    if (warm) {
      warmUp(child);
    }
    return child;
  }

  /** Makes sure that a spare for this classpath is on its way. */
  synchronized void prepare(Classpath classpath) {
    if (closed || (spare != null && spare.isAlive() && classpath.equals(spareClasspath))) {
      return;
    }
    dropSpare();
    spare = start(classpath);
    spareClasspath = classpath;
    if (topicReady) {
      warmUp(spare);
    }
  }

  synchronized void topicIsReady() {
    if (!topicReady && spare != null) {
      warmUp(spare);
    }
    topicReady = true;
  }

  private Child start(Classpath classpath) {
    Path folder = cluster.workspace().newFolder("child");
    Path classList = folder.resolve("classes.txt");
    ClassArchive archive = new ClassArchive(classpath.archived());
    archivesUsed.add(classpath.archived());
    List<String> command = Jvm.command(HEAP_MEGABYTES);
    command.add(archive.flag(classList));
    command.add("-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider");
    command.add("-Dslf4j.internal.verbosity=ERROR");
    // Native libraries that a killed process unpacked are then deleted with its folder.
    command.add("-Dorg.sqlite.tmpdir=" + folder);
    command.add("-cp");
    command.add(
        Jvm.classpath(
            Stream.concat(classpath.archived().stream(), classpath.rest().stream()).toList()));
    command.addAll(LeanMain.running(ChildMain.class));
    return new Child(new ProcessBuilder(command), folder, () -> archive.learn(classList));
  }

  private void warmUp(Child child) {
    Path tally = child.folder().resolve("warm-up.tally");
    Tally.create(tally);
    child.send(
        new Orders(
            0,
            0,
            child.folder().resolve("warm-up.journal").toString(),
            tally.toString(),
            List.of(warmUpTopic),
            warmUpTopic,
            warmUpTopic,
            new HashMap<>(cluster.backend().connection()),
            Duration.ZERO,
            List.of(),
            new Orders.WarmUp()));
  }

  private void dropSpare() {
    if (spare != null) {
      spare.close();
      spare = null;
    }
  }

  /** True if a lab of this JVM's would start its brokers and children from class-data archives. */
  public static boolean hasArchives() {
    return new ClassArchive(KafkaJars.all()).exists()
        && new ClassArchive(Classpath.of(ClientJars.own(), List.of()).archived()).exists();
  }

  /** Builds the archives that are missing, for the next lab's sake. */
  void buildArchives() {
    if (!Thread.currentThread().isInterrupted()) {
      archivesUsed.forEach(jars -> new ClassArchive(jars).build());
      LocalBackend.buildArchive();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    dropSpare();
  }
}
