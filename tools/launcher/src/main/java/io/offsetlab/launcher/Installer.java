package io.offsetlab.launcher;

import com.google.gson.GsonBuilder;
import io.offsetlab.Experiment;
import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.internal.subject.Launcher;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a finished Maven build into a working lab under .lab: jars, classpath, kernel and start-up
 * archives.
 */
final class Installer {
  private static final int KERNEL_HEAP_MEGABYTES = 512;

  /** The kafka-clients that notebook 03 compares. */
  private static final List<String> OTHER_CLIENTS = List.of("4.1.1", "4.2.0");

  private final Path checkout;
  private final Path environment;
  private final Path home;

  Installer(Path checkout, Path environment) {
    this.checkout = checkout;
    this.environment = environment;
    this.home = checkout.resolve(".lab");
  }

  void install() throws IOException {
    List<Path> library = new ArrayList<>(List.of(keep(built("lib/core", "offsetlab-0.1.0.jar"))));
    library.addAll(dependencies("lib/core"));
    Set<Path> everything = new LinkedHashSet<>(library);
    everything.addAll(dependencies("tools/launcher"));
    linkForOtherKernels(everything);
    keep(built("examples/orders-service", "orders-service.jar"));
    everything.add(keep(built("tools/launcher", "offsetlab-launcher-0.1.0.jar")));
    writeKernel(List.copyOf(everything));
    writeJupyterDefaults();
    writeReaderDefaults();
    Files.writeString(home.resolve("classpath"), Jvm.classpath(library) + "\n");
    Files.writeString(home.resolve("launcher-classpath"), Jvm.classpath(everything) + "\n");
    rehearse();
  }

  private Path built(String module, String file) {
    return checkout.resolve(module).resolve("target/quick").resolve(file);
  }

  private List<Path> dependencies(String module) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String entry :
        Files.readString(built(module, "classpath.txt")).strip().split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      jars.add(jar.resolveSibling("").endsWith("target/quick") ? keep(jar) : jar);
    }
    return jars;
  }

  /**
   * Copies a jar out of Maven's way. It is swapped in whole, so a running kernel keeps the one that
   * it has open.
   */
  private Path keep(Path jar) throws IOException {
    Path kept = Files.createDirectories(home.resolve("jars")).resolve(jar.getFileName());
    if (!Files.exists(kept) || Files.mismatch(jar, kept) >= 0) {
      Path draft =
          Files.copy(jar, kept.resolveSibling("draft"), StandardCopyOption.REPLACE_EXISTING);
      Files.move(draft, kept, StandardCopyOption.ATOMIC_MOVE);
    }
    return kept;
  }

  /** One folder with all that a notebook needs, so that one %jars line is enough. */
  private void linkForOtherKernels(Set<Path> jars) throws IOException {
    Path folder = Files.createDirectories(home.resolve("lib"));
    for (Path old : Folders.list(folder)) {
      Files.delete(old);
    }
    for (Path jar : jars) {
      Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar);
    }
  }

  /**
   * IJava, with the library on its classpath and its heap capped. It needs no activated
   * environment.
   */
  private void writeKernel(List<Path> jars) throws IOException {
    Path ijava =
        Folders.list(environment.resolve("share/jupyter/kernels/java")).stream()
            .filter(file -> file.toString().endsWith(".jar"))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The environment "
                            + environment
                            + " has no IJava. Build it from binder/environment.yml."));
    List<String> command = Jvm.command(KERNEL_HEAP_MEGABYTES);
    // A reader's cell that runs out of memory should fail, not take the kernel with it.
    command.remove("-XX:+ExitOnOutOfMemoryError");
    // To name the cell that code is in, and to give JShell the library's sources.
    command.add("--add-opens=jdk.jshell/jdk.jshell=ALL-UNNAMED");
    command.addAll(List.of("-Djava.awt.headless=true", "-Doffsetlab.home=" + checkout, "-cp"));
    command.add(Jvm.classpath(Stream.concat(jars.stream(), Stream.of(ijava)).toList()));
    command.addAll(List.of("io.offsetlab.launcher.kernel.KernelMain", "{connection_file}"));
    Map<String, Object> kernel =
        Map.of(
            "argv",
            command,
            "display_name",
            "Java (offsetlab)",
            "language",
            "java",
            "interrupt_mode",
            "message");
    writeJson(home.resolve("jupyter/kernels/java/kernel.json"), kernel);
  }

  /**
   * In a file and not on the command line, so that an option given to ./lab overrides them. The
   * token stays on.
   */
  private void writeJupyterDefaults() throws IOException {
    Map<String, Object> server =
        Map.of("ip", "127.0.0.1", "allow_root", true, "root_dir", checkout.toString());
    Map<String, Object> lab =
        Map.of(
            "default_url", "/lab/tree/notebooks/01-auto-commit-crash.ipynb",
            "news_url", "",
            "check_for_updates_class", "jupyterlab.NeverCheckForUpdate",
            "extension_manager", "readonly");
    writeJson(
        home.resolve("config/jupyter_server_config.json"),
        Map.of("ServerApp", server, "LabApp", lab));
  }

  /** Apart from the server's settings, as binder/postBuild copies these two files. */
  private void writeReaderDefaults() throws IOException {
    // The launcher puts the default kernel first.
    writeJson(
        home.resolve("config/jupyter_config.json"),
        Map.of("MultiKernelManager", Map.of("default_kernel_name", "java")));
    writeJson(
        home.resolve("config/labconfig/default_setting_overrides.json"),
        Map.of(
            "@jupyterlab/apputils-extension:notification",
            Map.of("fetchNews", "false"),
            "@jupyterlab/docmanager-extension:plugin",
            Map.of("defaultViewers", Map.of("markdown", "Markdown Preview")),
            "@jupyterlab/notebook-extension:tracker",
            Map.of("codeCellConfig", Map.of("lineWrap", true))));
  }

  private static void writeJson(Path file, Object content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file, new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(content));
  }

  /**
   * One small experiment proves the set-up, and leaves the class-data archives that make later
   * starts quick.
   */
  private static void rehearse() {
    if (Launcher.hasArchives()) {
      return;
    }
    System.err.println("lab: running a first experiment, to make later starts quicker");
    try (Lab lab = Lab.builder().backend(Lab.Backend.LOCAL).start()) {
      Experiment rehearsal =
          lab.experiment("rehearsal")
              .records(20)
              .consumer(
                  (consumer, work) -> {
                    consumer.subscribe(List.of(work.topic()));
                    while (work.running()) {
                      consumer.poll(Duration.ofMillis(100)).forEach(work::process);
                      consumer.commitSync();
                    }
                  })
              .fault(Fault.halt().afterRecords(5));
      rehearsal.run().assertNoLoss();
      OTHER_CLIENTS.forEach(version -> rehearsal.clientVersion(version).run().assertNoLoss());
    }
  }
}
