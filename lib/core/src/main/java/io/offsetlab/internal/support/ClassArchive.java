package io.offsetlab.internal.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * A class-data archive, which roughly halves a JVM's start-up. The first JVM of a kind lists the
 * classes that it loads; the archive is built from that list when the lab closes, and kept in the
 * cache under a name that changes with the JDK and the jars. A JVM that cannot use it ignores it.
 */
public final class ClassArchive {
  private static final Duration BUILD_LIMIT = Duration.ofSeconds(60);
  private static final Duration KEEP_UNUSED = Duration.ofDays(30);

  private static final Duration LIST_LIMIT = Duration.ofSeconds(2);

  /** From JDK 25, an archive can hold its classes and lambdas already linked. */
  private static final List<String> DUMP =
      Runtime.version().feature() < 25
          ? List.of("-Xshare:dump")
          : List.of("-Xshare:dump", "-XX:+AOTClassLinking");

  private final List<Path> jars;
  private final Path archive;
  private final Path classList;

  /** JVMs that use the archive must have {@code jars} first on their classpath. */
  public ClassArchive(List<Path> jars) {
    this.jars = jars;
    List<String> stamps = jars.stream().map(ClassArchive::stamp).toList();
    String identity = Jvm.command(256).toString() + DUMP + Runtime.version() + stamps;
    this.archive = Folders.cache("archives").resolve(Folders.fingerprint(identity) + ".jsa");
    this.classList = archive.resolveSibling(archive.getFileName() + ".classes");
  }

  /** Whole seconds, as a container image keeps no finer times. */
  private static String stamp(Path jar) {
    return jar + ":" + jar.toFile().length() + ":" + jar.toFile().lastModified() / 1000;
  }

  public boolean exists() {
    return Files.exists(archive);
  }

  /** The flag for a JVM: use the archive, or else list what it loads in {@code scratchFile}. */
  public String flag(Path scratchFile) {
    return exists() ? "-XX:SharedArchiveFile=" + archive : "-XX:DumpLoadedClassList=" + scratchFile;
  }

  /**
   * Cuts the lifeline of an idle JVM that is listing its classes. Only one that halts by itself
   * goes on to list what it has linked.
   */
  public void finishList(Process jvm) {
    try {
      if (!exists()) {
        jvm.getOutputStream().close();
        jvm.waitFor(LIST_LIMIT.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (IOException ignored) {
      // It has ended already.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Keeps the list that an ended JVM wrote, if it is the longest so far. */
  public void learn(Path scratchFile) {
    if (!exists() && scratchFile.toFile().length() > classList.toFile().length()) {
      String text = Folders.readIfPresent(scratchFile);
      Path draft = draft();
      Folders.write(draft, text.substring(0, text.lastIndexOf('\n') + 1));
      draft.toFile().renameTo(classList.toFile());
    }
  }

  /** Builds the archive if there is a list and no archive yet. A failure only costs speed. */
  public void build() {
    if (exists() || !Files.exists(classList)) {
      return;
    }
    Path draft = draft();
    List<String> command = Jvm.command(256);
    command.addAll(DUMP);
    command.add("-XX:SharedClassListFile=" + classList);
    command.addAll(List.of("-XX:SharedArchiveFile=" + draft, "-cp", Jvm.classpath(jars)));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    Process dump = Jvm.start(builder.redirectOutput(ProcessBuilder.Redirect.DISCARD));
    try {
      if (dump.waitFor(BUILD_LIMIT.toSeconds(), TimeUnit.SECONDS) && dump.exitValue() == 0) {
        draft.toFile().renameTo(archive.toFile());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      Jvm.kill(dump);
      Folders.delete(draft);
      Folders.delete(classList);
      deleteOldArchives();
    }
  }

  private Path draft() {
    return archive.resolveSibling(UUID.randomUUID() + ".draft");
  }

  private static void deleteOldArchives() {
    long cutOff = Instant.now().minus(KEEP_UNUSED).toEpochMilli();
    Folders.list(Folders.cache("archives")).stream()
        .filter(file -> file.toFile().lastModified() < cutOff)
        .forEach(Folders::delete);
  }
}
