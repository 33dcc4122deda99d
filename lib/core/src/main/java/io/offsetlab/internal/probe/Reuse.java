package io.offsetlab.internal.probe;

import io.offsetlab.internal.support.Jvm;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides whether a JVM that has run a loop is as good as a new one. The loop's classes, and so its
 * statics, go with their loader. It must have used no other class that could keep anything, and
 * must leave the threads and the settings of the JVM as it found them.
 */
public final class Reuse {
  /** Ends a process's output, in place of its exit, if its JVM awaits another task. */
  public static final String DONE = "\0offsetlab: done";

  private static final Pattern KEEPS_NOTHING =
      Pattern.compile(
          "java\\.(lang(\\.invoke|\\.runtime)?|math|time(\\.\\w+)?|nio(\\.charset|\\.file)?"
              + "|util(\\.concurrent(\\.atomic|\\.locks)?|\\.function|\\.regex|\\.stream)?)\\.[^.]+"
              + "|java\\.io\\.(\\w+Exception|Serializable|PrintStream)"
              + "|org\\.apache\\.kafka\\.(clients|common)\\..+"
              + "|io\\.offsetlab\\.(internal\\.probe\\.Shipment.*|Work(\\$Effect)?|(Share)?ConsumerLoop)");

  /** Those of these packages that can change the whole JVM, or open a client. */
  private static final Pattern MAY_KEEP =
      Pattern.compile(
          ".*\\.(Runtime|Process\\w*|\\w*Loader|Module\\w*|SecurityManager|ThreadGroup|Locale|TimeZone"
              + "|ResourceBundle|FileSystems?|Kafka(Share)?Consumer|KafkaProducer|\\w*Admin(Client)?)");

  private final Set<Thread> threads = Set.copyOf(Thread.getAllStackTraces().keySet());
  private final List<Object> settings = settings();

  /**
   * True for a class, of the JDK or a library, in which a loop can leave nothing that is not
   * checked here.
   */
  public static boolean allows(String className) {
    return KEEPS_NOTHING.matcher(className).matches() && !MAY_KEEP.matcher(className).matches();
  }

  private static List<Object> settings() {
    return List.of(Map.copyOf(System.getProperties()), System.in, System.out, System.err);
  }

  boolean isAsFound() {
    return settings.equals(settings())
        && Thread.getAllStackTraces().keySet().stream()
            .allMatch(
                thread ->
                    threads.contains(thread) || thread.getName().startsWith(Jvm.THREAD_PREFIX));
  }
}
