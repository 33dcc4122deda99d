package io.offsetlab.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads a consumer.properties into a plan, as people really save one. */
public final class ConsumerFile {
  private static final int LARGEST_BYTES = 1 << 20;

  private ConsumerFile() {}

  public static void applyTo(Plan plan, Path file) {
    Properties properties = read(file);
    List<String> setAside = new ArrayList<>();
    int taken = 0;
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      // A stray line, such as the rest of a wrapped login, is read as a key and may be a secret.
      String value = properties.getProperty(key);
      if (!key.matches("[\\w.-]+")
          || (!key.contains(".")
              && (value.isBlank() || key.equals("username") || Secrets.isSecret(value)))) {
        setAside.add("a line that is no setting");
      } else if (Secrets.isConnection(key)
          || Secrets.isSecret(key)
          || key.equals("group.id")
          || key.startsWith("config.providers")) {
        setAside.add(key);
      } else {
        try {
          plan.consumerConfig =
              Settings.CONSUMER.with(plan.consumerConfig, key, value.replaceAll("^\\h+|\\h+$", ""));
          taken += Settings.CONSUMER.knows(key) ? 1 : 0;
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException("In " + file + ": " + e.getMessage(), e);
        }
      }
    }
    if (taken == 0 && setAside.stream().noneMatch(Settings.CONSUMER::knows)) {
      throw new IllegalArgumentException(
          file
              + " holds no consumer setting. It should have lines such as max.poll.records=10, with"
              + " no prefix.");
    }
    if (!setAside.isEmpty()) {
      String notice =
          "Set aside from "
              + file.getFileName()
              + ", as the lab supplies addresses, group and credentials: "
              + String.join(", ", new LinkedHashSet<>(setAside))
              + ".";
      plan.notices = Stream.concat(plan.notices.stream(), Stream.of(notice)).distinct().toList();
    }
  }

  private static Properties read(Path file) {
    Properties properties = new Properties();
    try {
      if (Files.size(file) > LARGEST_BYTES) {
        throw new IOException("it is too large for a properties file");
      }
      properties.load(
          new StringReader(decode(Files.readAllBytes(file)).replaceFirst("^\uFEFF", "")));
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(
          "There is no file " + file.toAbsolutePath() + ". Correct the path.", e);
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Cannot read "
              + file
              + " as a properties file: "
              + e.getMessage()
              + " (a backslash is written \\\\).",
          e);
    }
    return properties;
  }

  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    if (mark == 0xFEFF || mark == 0xFFFE) {
      return new String(bytes, StandardCharsets.UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
