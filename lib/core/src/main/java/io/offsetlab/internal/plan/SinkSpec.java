package io.offsetlab.internal.plan;

import io.offsetlab.Work;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Where a run's effects really end up.
 *
 * @param keys reads the key of every effect stored; null for the run's output topic
 */
public record SinkSpec(
    String name, @Nullable Callable<? extends Collection<?>> keys, Work.@Nullable Effect reset) {
  /** The files that its reader has captured: the only sign that two sinks are not the same one. */
  public List<String> files() {
    List<String> files = new ArrayList<>();
    for (Field field : keys == null ? new Field[0] : keys.getClass().getDeclaredFields()) {
      try {
        if (field.trySetAccessible()
            && field.get(keys) instanceof Path path
            && !Files.isDirectory(path)) {
          files.add(path.toAbsolutePath().normalize().toString());
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return files;
  }
}
