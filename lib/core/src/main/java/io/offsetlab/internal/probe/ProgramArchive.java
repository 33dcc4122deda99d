package io.offsetlab.internal.probe;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The class-data archive of a program in a jar. A process writes it once the lab has stopped it and
 * its own shutdown hooks have ended, so the pause can change no verdict. In a later process the
 * agent still sees each class, and weaves what it would have woven.
 */
public final class ProgramArchive {
  private static final String DESTINATION = "offsetlab.archive";

  private ProgramArchive() {}

  /** The options with which a JVM uses the archive, or else is ready to write it. */
  public static List<String> options(Path archive) {
    String unlock = "-XX:+UnlockDiagnosticVMOptions";
    String allow = "-XX:+AllowArchivingWithJavaAgent";
    return Files.exists(archive)
        ? List.of(unlock, allow, "-XX:SharedArchiveFile=" + archive)
        : List.of(unlock, allow, "-XX:+RecordDynamicDumpInfo", "-D" + DESTINATION + "=" + archive);
  }

  /** Writes the archive if this JVM was asked to, the run is over, and no other has tried. */
  static void write(Recorder recorder) {
    String archive = System.getProperty(DESTINATION);
    try {
      if (archive != null && recorder.counters.stopping()) {
        Files.createFile(Path.of(archive + ".tried"));
        recorder.counters.archiving(recorder.process);
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmCds",
                new Object[] {new String[] {"dynamic_dump", '"' + archive + '"'}},
                new String[] {String[].class.getName()});
      }
    } catch (IOException | JMException | RuntimeException ignored) {
      // Without an archive, a start is only slower.
    }
  }
}
