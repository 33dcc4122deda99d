package io.offsetlab.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Under Linux's C locale, a JVM reads every byte beyond ASCII in a path, argument or variable as
 * U+FFFD, and no option changes that. Such a call is made again in a JVM with a UTF-8 locale.
 */
final class Utf8Restart {
  /** Names the first JVM's process in the second. */
  private static final String FIRST_JVM = "offsetlab.check.first";

  /** Names the file of arguments, which may hold a password, for the second JVM to delete. */
  private static final String ARGUMENTS = "offsetlab.check.arguments";

  /** Added to the second JVM's status, to tell it from the 1 of a JVM that fails. */
  private static final int SHIFT = 80;

  private static final int HIGHEST_STATUS = 3;
  private static final List<Integer> SIGNALLED = List.of(130, 143);
  private static final boolean IS_SECOND = System.getProperty(FIRST_JVM) != null;

  private Utf8Restart() {}

  static boolean isNeeded(String[] args) throws IOException {
    Stream<String> properties = System.getProperties().values().stream().map(Object::toString);
    boolean isSpoiled =
        "ANSI_X3.4-1968".equals(System.getProperty("sun.jnu.encoding"))
            && Stream.of(Stream.of(args), properties, System.getenv().values().stream())
                .flatMap(texts -> texts)
                .anyMatch(text -> text.chars().anyMatch(each -> each > Byte.MAX_VALUE));
    if (isSpoiled && IS_SECOND) {
      throw new IOException(
          "A folder, argument or variable is not ASCII, and this system has no C.UTF-8 locale. Set"
              + " LC_ALL to a UTF-8 locale that \"locale -a\" lists.");
    }
    return isSpoiled;
  }

  /** Returns the second JVM's status. */
  static int run() throws IOException, InterruptedException {
    Path words = Files.createTempFile("offsetlab.arguments", "");
    words.toFile().deleteOnExit();
    Files.writeString(words, argumentFile(), ISO_8859_1);
    String first = "-D" + FIRST_JVM + "=" + ProcessHandle.current().pid();
    // The JDK's own path may be one of those that this JVM cannot spell.
    String java = "/proc/" + ProcessHandle.current().pid() + "/exe";
    ProcessBuilder builder =
        new ProcessBuilder(java, first, "-D" + ARGUMENTS + "=" + words, "@" + words).inheritIO();
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process second = builder.start();
    Thread stop =
        new Thread(
            () -> {
              second.destroy();
              second.onExit().join();
            });
    Runtime.getRuntime().addShutdownHook(stop);
    int code = second.waitFor();
    if (code >= SHIFT && code <= SHIFT + HIGHEST_STATUS) {
      return code - SHIFT;
    } else if (SIGNALLED.contains(code)) {
      return code;
    }
    throw new IOException("Java ended with status " + code + ", with no verdict.");
  }

  /** This JVM's arguments, byte for byte. ProcessHandle would give them already spoiled. */
  private static String argumentFile() throws IOException {
    String line = new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), ISO_8859_1);
    return Stream.of(line.substring(0, line.length() - 1).split("\0", -1))
        .skip(1)
        .map(word -> word.replace("\\", "\\\\").replace("\"", "\\\""))
        .map(word -> word.replace("\n", "\\n").replace("\r", "\\r"))
        .collect(joining("\"\n\"", "\"", "\"\n"));
  }

  /** In the second JVM, sees that nothing is left behind if the first is killed. */
  static void endWithTheFirstJvm() throws IOException {
    if (IS_SECOND) {
      Files.deleteIfExists(Path.of(System.getProperty(ARGUMENTS)));
      Thread watcher =
          new Thread(
              () -> {
                ProcessHandle.of(Long.getLong(FIRST_JVM)).ifPresent(first -> first.onExit().join());
                System.exit(exitCode(Boot.ERROR));
              });
      watcher.start();
    }
  }

  static int exitCode(int status) {
    return IS_SECOND ? SHIFT + status : status;
  }
}
