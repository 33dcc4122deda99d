package io.offsetlab.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.internal.support.UserFolders;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Starts the runnable jar. The library hands its agent, kafka-clients and SLF4J to child JVMs as
 * jars of their own, so nothing is shaded: the jars are carried whole, and unpacked once.
 */
public final class Boot {
  static final int ERROR = 2;

  private Boot() {}

  public static void main(String[] args)
      throws ReflectiveOperationException, URISyntaxException, InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(Boot::crash);
    try {
      if (Utf8Restart.isNeeded(args)) {
        System.exit(Utf8Restart.run());
      }
      Utf8Restart.endWithTheFirstJvm();
      int status = unpackAndRun(args);
      // Blocks if a signal is ending the JVM, which then gives it its status.
      System.exit(Utf8Restart.exitCode(status));
    } catch (IOException e) {
      System.err.println("check: " + e.getMessage());
      System.exit(Utf8Restart.exitCode(ERROR));
    }
  }

  /**
   * Left to the JVM, the main thread's death would exit with 1, which means a loss, and another's
   * might pass for one. The child processes end by themselves once this JVM is gone.
   */
  private static void crash(Thread thread, Throwable failure) {
    try {
      System.err.println("check: Crashed in the thread " + thread.getName() + ", with no verdict.");
      failure.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(Utf8Restart.exitCode(ERROR));
    }
  }

  private static int unpackAndRun(String[] args)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    URL own = Boot.class.getProtectionDomain().getCodeSource().getLocation();
    List<URL> jars = new ArrayList<>(List.of(own));
    Path cache;
    try (ZipFile jar = new ZipFile(Path.of(own.toURI()).toFile());
        InputStream index = jar.getInputStream(jar.getEntry("jars/index.txt"))) {
      cache = UserFolders.cache("check");
      for (String name : new String(index.readAllBytes(), UTF_8).strip().split(",", -1)) {
        jars.add(unpacked(jar, jar.getEntry(name), cache).toUri().toURL());
      }
    } catch (IOException e) {
      throw new IOException(
          "Cannot unpack the jars (%s). Set XDG_CACHE_HOME to a folder that you may write."
              .formatted(e),
          e);
    }
    // Or the JDK would keep its list of fonts in ./?/.java for a user with no passwd entry.
    System.setProperty("user.home", UserFolders.home().orElse(cache).toString());
    ClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return (int)
          loader
              .loadClass(Boot.class.getPackageName() + ".Main")
              .getMethod("call", String[].class)
              .invoke(null, (Object) args);
    } catch (LinkageError e) {
      throw new IOException(
          "Cannot load the unpacked jars (%s). To unpack them again, delete %s".formatted(e, cache),
          e);
    }
  }

  /** In a folder named by its checksum, so that one cache serves every build. */
  private static Path unpacked(ZipFile jar, ZipEntry entry, Path cache) throws IOException {
    Path folder = cache.resolve(Long.toHexString(entry.getCrc()));
    Path file = folder.resolve(Path.of(entry.getName()).getFileName());
    if (!Files.exists(file)) {
      Path draft = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".draft");
      try (InputStream in = jar.getInputStream(entry)) {
        Files.copy(in, draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
    return file;
  }
}
