package io.offsetlab.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.support.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** Saves HTML reports. */
public final class Reports {
  private Reports() {}

  /** A file that no other report has: in the build's folder if there is one, else in the cache. */
  public static Path newFile(String runName) {
    Path folder =
        Stream.of("target", "build")
            .map(Path::of)
            .filter(Files::isDirectory)
            .findFirst()
            .map(build -> build.resolve("offsetlab"))
            .orElseGet(() -> Folders.cache("reports"));
    String stem =
        runName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
    String unique = UUID.randomUUID().toString().substring(0, 8);
    return folder.resolve(stem.substring(0, Math.min(40, stem.length())) + "-" + unique + ".html");
  }

  /** An earlier file of that name is replaced only once the new one is whole. */
  public static Path save(Result result, Path file) {
    Path target = file.toAbsolutePath();
    if (Files.isDirectory(target)) {
      throw new IllegalArgumentException(
          target + " is a folder. Give a file's name, such as report.html.");
    }
    String page = Html.report(result);
    Path folder = Folders.create(requireNonNull(target.getParent()));
    Path draft = folder.resolve("." + UUID.randomUUID() + ".draft");
    try {
      Files.write(draft, page.getBytes(UTF_8));
      return Files.move(draft, target, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw Folders.cannotWrite(target, e);
    } finally {
      Folders.delete(draft);
    }
  }
}
