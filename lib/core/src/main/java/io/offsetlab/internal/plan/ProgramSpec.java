package io.offsetlab.internal.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A user's program.
 *
 * @param jar the executable jar; null for a main class on a classpath
 * @param handler class#method; empty until it is named
 */
public record ProgramSpec(
    @Nullable Path jar,
    String mainClass,
    String classpath,
    String handler,
    List<String> args,
    Map<String, String> env,
    List<String> jvmOptions) {

  /** Without the arguments and environment, which may hold secrets. */
  @Override
  public String toString() {
    return jar == null ? mainClass : String.valueOf(jar.getFileName());
  }
}
