package io.offsetlab;

import io.offsetlab.internal.support.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the checkout of offsetlab that a notebook belongs to, whichever kernel runs it. */
final class Checkout {
  private Checkout() {}

  static Path find() {
    String named = System.getProperty("offsetlab.home");
    return named != null
        ? Path.of(named)
        : around(
            Stream.concat(Jvm.origin(Checkout.class).stream(), Stream.of(Path.of(""))).toList());
  }

  static Path around(List<Path> places) {
    return places.stream()
        .flatMap(place -> Stream.iterate(place.toAbsolutePath(), Objects::nonNull, Path::getParent))
        .filter(folder -> Files.isDirectory(folder.resolve("lib/core/src/main/java/io/offsetlab")))
        .findFirst()
        .orElseThrow(
            () ->
                new LabException(
                    "Lesson.fetch needs a checkout of offsetlab. Keep the notebook in one, or name"
                        + " one with System.setProperty(\"offsetlab.home\", FOLDER)."));
  }
}
