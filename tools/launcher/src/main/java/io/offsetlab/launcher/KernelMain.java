package io.offsetlab.launcher;

import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Starts IJava, after telling JShell where the Javadoc for Shift-Tab is. */
final class KernelMain {
  private KernelMain() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    // A kernel has a session of its own, so no signal to a dying Jupyter reaches it.
    ProcessHandle.current()
        .parent()
        .map(ProcessHandle::onExit)
        .ifPresent(gone -> Jvm.daemon("parent", () -> exitAfter(gone)));
    // The list replaces JShell's own, which is the JDK's modules. Their zip stays open for good.
    Path jdk = Path.of(System.getProperty("java.home"), "lib/src.zip");
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(FileSystems.newFileSystem(jdk).getPath("/"))) {
      modules.forEach(sources::add);
    }
    sources.add(Path.of(System.getProperty("offsetlab.home"), "lib/core/src/main/java"));
    Field override =
        Class.forName("jdk.jshell.SourceCodeAnalysisImpl")
            .getDeclaredField("availableSourcesOverride");
    override.setAccessible(true);
    override.set(null, sources);
    Class.forName("io.github.spencerpark.ijava.IJava")
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }

  private static void exitAfter(CompletableFuture<ProcessHandle> gone) {
    gone.join();
    System.exit(1);
  }
}
