package io.offsetlab.internal.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A user's program.
 *
 * @param launch what follows the JVM's options: -jar and a jar, or -cp, a classpath and a class
 * @param handlers each as class#method
 */
public record ProgramSpec(
    List<String> launch,
    List<String> handlers,
    List<String> args,
    Map<String, String> env,
    List<String> jvmOptions) {
  /** Without the arguments and environment, which may hold secrets. */
  @Override
  public String toString() {
    return String.valueOf(Path.of(launch.get(launch.size() - 1)).getFileName());
  }
}
