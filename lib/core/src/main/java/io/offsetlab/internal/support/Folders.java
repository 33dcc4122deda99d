package io.offsetlab.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.LabException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Small file chores, with failures worded for the user. */
public final class Folders {
  private Folders() {}

  /** A folder in the user's cache, or under the temporary folder if that cannot be written. */
  public static Path cache(String name) {
    try {
      return UserFolders.cache(name);
    } catch (IOException e) {
      throw new LabException(
          "Cannot make a cache (%s). Set XDG_CACHE_HOME to a folder that you may write."
              .formatted(e),
          e);
    }
  }

  public static Path temporary() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  public static Path create(Path folder) {
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  public static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** The file's text, or nothing if it cannot be read: for quoting logs in a message. */
  public static String readIfPresent(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  public static List<Path> list(Path folder) {
    File[] entries = folder.toFile().listFiles();
    return entries == null ? List.of() : Arrays.stream(entries).map(File::toPath).sorted().toList();
  }

  /** Deletes as much of a tree as it can, without following links. */
  public static void delete(Path tree) {
    if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
      list(tree).forEach(Folders::delete);
    }
    tree.toFile().delete();
  }

  public static LabException cannotWrite(Path path, IOException cause) {
    String advice = "Check that the disk has room and the folder is writable.";
    return new LabException("Cannot write %s (%s). %s".formatted(path, cause, advice), cause);
  }

  /** A short, stable file name for a long description. */
  public static String fingerprint(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 13);
  }
}
