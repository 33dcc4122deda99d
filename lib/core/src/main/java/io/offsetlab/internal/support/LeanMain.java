package io.offsetlab.internal.support;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import javax.management.MBeanServerFactory;

/**
 * Runs a main class with an empty platform MBean server. Kafka registers its metrics there, and the
 * JDK would first fill it with its own beans, which is a fifth of a short-lived JVM's work.
 */
public final class LeanMain {
  /** What the JVM needs to allow it. */
  static final String OPTION = "--add-opens=java.management/java.lang.management=ALL-UNNAMED";

  private LeanMain() {}

  /** The end of a command line, from the main class on. */
  public static List<String> running(Class<?> main) {
    return List.of(LeanMain.class.getName(), main.getName());
  }

  /** Takes the main class, then its arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    try {
      Field server = ManagementFactory.class.getDeclaredField("platformMBeanServer");
      server.setAccessible(true);
      server.set(null, MBeanServerFactory.createMBeanServer());
    } catch (NoSuchFieldException ignored) {
      // A JDK that keeps it elsewhere only starts more slowly.
    }
    runMain(args);
  }

  /** Calls the main method of the class named first, with the rest as its arguments. */
  public static void runMain(String... command) throws ReflectiveOperationException {
    Class.forName(command[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(command, 1, command.length));
  }
}
