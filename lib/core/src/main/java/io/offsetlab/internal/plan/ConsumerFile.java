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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads a consumer.properties into a plan, as people really save one. */
public final class ConsumerFile {
  private static final int LARGEST_BYTES = 1 << 20;

  private ConsumerFile() {}

  public static void applyTo(Plan plan, Path file) {
    Properties properties = read(file);
    Set<String> keys = new TreeSet<>(properties.stringPropertyNames());
    List<String> prefixed = keys.stream().filter(ConsumerFile::isPrefixed).toList();
    if (!prefixed.isEmpty()) {
      String advice = ". Use Kafka's own names with no prefix, such as max.poll.records.";
      throw new IllegalArgumentException("In " + file + ": Kafka ignores " + prefixed + advice);
    }
    Set<String> setAside = new LinkedHashSet<>();
    Set<String> unknown = new LinkedHashSet<>();
    for (String key : keys) {
      // A stray line, such as the rest of a wrapped login, is read as a key and may be a secret.
      String value = properties.getProperty(key).replaceAll("^\\h+|\\h+$", "");
      boolean strayValue = value.isBlank() || key.equals("username") || Secrets.isSecret(value);
      if (!key.matches("[\\w.-]+") || (!key.contains(".") && strayValue)) {
        setAside.add("a line that is no setting");
      } else if (isSuppliedByLab(key)) {
        setAside.add(key);
      } else {
        try {
          plan.consumerConfig = Settings.CONSUMER.with(plan.consumerConfig, key, value);
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException("In " + file + ": " + e.getMessage(), e);
        }
        if (!Settings.CONSUMER.knows(key)) {
          unknown.add(key.contains(".") ? key : "a key with no dot");
        }
      }
    }
    if (keys.stream().noneMatch(Settings.CONSUMER::knows)) {
      throw new IllegalArgumentException(
          file + " holds no consumer setting. It should have lines such as max.poll.records=10.");
    }
    if (keys.contains("auto.offset.reset")) {
      plan.resetIsFromFile = !"earliest".equals(plan.consumerConfig.get("auto.offset.reset"));
    }
    String from = " from " + file.getFileName();
    String why = ", as the lab supplies addresses, group and credentials";
    note(plan, "Set aside" + from + why, setAside);
    note(plan, "Passed on" + from + ", though Kafka's consumer does not know them", unknown);
  }

  private static boolean isSuppliedByLab(String key) {
    return Secrets.isConnection(key)
        || Secrets.isSecret(key)
        || key.matches("group\\.id|config\\.providers.*");
  }

  /** Whether a key is under "consumer", or is a consumer's setting under no other client's name. */
  private static boolean isPrefixed(String key) {
    String dotted = key.replaceAll("([a-z])([A-Z])", "$1.$2").toLowerCase(Locale.ROOT);
    List<String> words = List.of(dotted.split("[\\W_]+"));
    boolean others = key.matches("(.*\\.)?(producer|admin|registry|monitoring\\.interceptor)\\..*");
    for (int i = 1; i < words.size(); i++) {
      String rest = String.join(".", words.subList(i, words.size()));
      if (words.get(i - 1).matches("consumers?") || (!others && Settings.CONSUMER.knows(rest))) {
        return !Settings.CONSUMER.knows(key) && !isSuppliedByLab(key);
      }
    }
    return false;
  }

  private static void note(Plan plan, String what, Set<String> keys) {
    if (!keys.isEmpty()) {
      String notice = what + ": " + String.join(", ", keys) + ".";
      plan.notices = Stream.concat(plan.notices.stream(), Stream.of(notice)).distinct().toList();
    }
  }

  private static Properties read(Path file) {
    Properties properties = new Properties();
    try {
      if (Files.size(file) > LARGEST_BYTES) {
        throw new IOException("it is too large for a properties file");
      }
      String text = decode(Files.readAllBytes(file));
      properties.load(new StringReader(text.replaceAll("(?m)^\uFEFF?(\\h*export\\h+)?", "")));
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(
          "There is no file " + file.toAbsolutePath() + ". Correct the path.", e);
    } catch (IOException | IllegalArgumentException e) {
      String why = e.getMessage() + " (a backslash is written \\\\).";
      throw new IllegalArgumentException(
          "Cannot read " + file + " as a properties file: " + why, e);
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
