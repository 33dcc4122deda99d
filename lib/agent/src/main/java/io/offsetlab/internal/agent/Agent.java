package io.offsetlab.internal.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's entry point, and the place where woven code finds the probe. */
public final class Agent {
  private static final String PROBE_CLASS = "io.offsetlab.internal.probe.ProgramProbe";

  private static @Nullable Probe probe;
  private static List<Handler> handlers = List.of();

  private Agent() {}

  /**
   * Takes the path of the lab's library, which is loaded apart so that the program never sees it.
   */
  public static void premain(String library, Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {Path.of(library).toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    Probe loaded =
        loader.loadClass(PROBE_CLASS).asSubclass(Probe.class).getConstructor().newInstance();
    probe = loaded;
    handlers = loaded.handlers().stream().map(name -> new Handler(loaded, name)).toList();
    instrumentation.addTransformer(new Weaver(loaded, handlers, loader));
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getName().startsWith("org.apache.kafka.")) {
        loaded.refuse(
            type.getName()
                + " was loaded before the lab's agent, so the program's clients cannot be"
                + " redirected. Remove the Java agent that loads it.");
      }
    }
  }

  public static Probe probe() {
    return requireNonNull(probe);
  }

  /**
   * The handler that a call is of; null in another subclass that merely inherits the same method. A
   * static method has no receiver.
   */
  public static @Nullable String handlerOf(@Nullable Object receiver, String method) {
    for (Handler handler : handlers) {
      if (handler.methodName().equals(method)
          && (receiver == null || handler.isInstance(receiver))) {
        return handler.toString();
      }
    }
    return null;
  }
}
