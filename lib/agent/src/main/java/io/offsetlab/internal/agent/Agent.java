package io.offsetlab.internal.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The agent's entry point, and the place where woven code finds the probe. */
public final class Agent {
  private static final String PROBE_CLASS = "io.offsetlab.internal.child.ProgramProbe";

  private static @Nullable Probe probe;
  private static @Nullable Handler handler;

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
    handler = new Handler(loaded);
    instrumentation.addTransformer(new Weaver(loaded, handler, loader));
  }

  public static Probe probe() {
    return requireNonNull(probe);
  }

  /**
   * False for another subclass that merely inherits the same method. A static method has no
   * receiver.
   */
  public static boolean isHandler(@Nullable Object receiver) {
    return receiver == null || requireNonNull(handler).isInstance(receiver);
  }
}
