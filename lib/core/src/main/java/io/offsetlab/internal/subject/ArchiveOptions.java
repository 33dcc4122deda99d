package io.offsetlab.internal.subject;

import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.plan.ProgramSpec;
import io.offsetlab.internal.probe.ProgramArchive;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Decides whether a program's JVM uses a {@link ProgramArchive}, writes one, or does neither. */
final class ArchiveOptions {
  /** Any other might be an agent's or an archive's, with which the JVM would refuse to start. */
  private static final String HARMLESS_OPTION = "(?s)-D.*|--add-(opens|exports).*|-Xm[sx]\\d+[mM]";

  private ArchiveOptions() {}

  static List<String> of(ProgramSpec program, RunTopics run, Map<String, String> environment) {
    Optional<String> version =
        isPossible(program, environment)
            ? versionOf(Path.of(program.launch.get(1)))
            : Optional.empty();
    if (version.isEmpty()) {
      return List.of();
    }
    String name = Folders.fingerprint(version.get() + program.jvmOptions);
    Path folder = Folders.create(run.cluster.workspace().folder().resolve("archive-" + name));
    // Writing an archive takes as long as two starts save, so a lone run makes none.
    Folders.write(folder.resolve(run.folder.getFileName() + ".run"), "");
    return run.plan.notesPoints || Folders.list(folder).size() > 1
        ? ProgramArchive.options(folder.resolve("program.jsa"))
        : List.of();
  }

  /** Older JDKs would archive the woven classes too, and newer ones lack the option. */
  private static boolean isPossible(ProgramSpec program, Map<String, String> environment) {
    return Runtime.version().feature() == 25
        && System.getProperty("java.vm.info", "").contains("sharing")
        && program.launch.get(0).equals("-jar")
        && program.jvmOptions.stream().allMatch(option -> option.matches(HARMLESS_OPTION))
        && Jvm.OPTION_VARIABLES.stream().noneMatch(environment::containsKey);
  }

  /**
   * Changes whenever the jar does, even if a build keeps its size and time, which is all that the
   * JVM compares. Empty for a jar that takes classes from other files.
   */
  private static Optional<String> versionOf(Path jar) {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      Manifest manifest = file.getManifest();
      return manifest == null || manifest.getMainAttributes().getValue("Class-Path") != null
          ? Optional.empty()
          : Optional.of(jar + " " + Files.getAttribute(jar, "unix:ctime"));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
