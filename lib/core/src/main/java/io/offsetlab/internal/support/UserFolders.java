package io.offsetlab.internal.support;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the user's home and cache. The runnable jar needs this class before it has unpacked the
 * library, so it uses only the JDK.
 */
public final class UserFolders {
  private UserFolders() {}

  /** For a user with no passwd entry, the JDK may say that the home is "?". */
  public static Optional<Path> home() {
    return homes().findFirst();
  }

  private static Stream<Path> homes() {
    return Stream.concat(
        ifAbsolute(System.getProperty("user.home")), ifAbsolute(System.getenv("HOME")));
  }

  private static Stream<Path> ifAbsolute(@Nullable String path) {
    return Stream.of(Path.of(Objects.toString(path, ""))).filter(Path::isAbsolute);
  }

  /** A folder in the user's cache, or under the temporary folder if no cache can be written. */
  public static Path cache(String name) throws IOException {
    List<Path> roots =
        Stream.concat(
                ifAbsolute(System.getenv("XDG_CACHE_HOME")),
                homes().map(home -> home.resolve(".cache")))
            .toList();
    for (Path root : roots) {
      Path folder = root.resolve("offsetlab").resolve(name);
      if ((folder.toFile().mkdirs() || Files.isDirectory(folder)) && Files.isWritable(folder)) {
        return folder;
      }
    }
    return Files.createDirectories(temporaryCache().resolve(name));
  }

  /** Jars are run from it, so it must be this user's own. */
  private static Path temporaryCache() throws IOException {
    // A new file's owner is known even for a user with no name.
    Path sample = Files.createTempFile("offsetlab.owner", "").toAbsolutePath();
    UserPrincipal user = Files.getOwner(sample);
    Files.delete(sample);
    Path folder = sample.resolveSibling("offsetlab.cache." + user.getName());
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (!Files.getOwner(folder, NOFOLLOW_LINKS).equals(user)) {
      throw new IOException(folder + " belongs to another user");
    }
    return folder;
  }
}
