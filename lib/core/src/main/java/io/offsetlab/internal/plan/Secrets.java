package io.offsetlab.internal.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keeps credentials out of outputs and reports. */
public final class Secrets {
  public static final String HIDDEN = "[hidden]";

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)password|passwd|secret|jaas|token|credential|user\\.info|[._-]key$|apikey");
  private static final Pattern IN_JAAS =
      Pattern.compile(
          "(?i)(?:password|secret|token)\\w*\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^\\s;]+))");

  /** Hiding anything shorter would blot out ordinary words and numbers. */
  private static final int SHORTEST = 4;

  private final List<String> values = new ArrayList<>();

  public Secrets(List<? extends Map<String, ?>> configs) {
    configs.forEach(config -> config.forEach(this::note));
    values.removeIf(value -> value.length() < SHORTEST);
    // One secret may begin with another.
    values.sort(Comparator.comparingInt(String::length).reversed());
  }

  private void note(String key, Object value) {
    if (isSecret(key)) {
      values.add(String.valueOf(value));
      for (MatchResult match : IN_JAAS.matcher(String.valueOf(value)).results().toList()) {
        IntStream.of(1, 2, 3).mapToObj(match::group).filter(Objects::nonNull).forEach(values::add);
      }
    }
  }

  public static boolean isSecret(String key) {
    return SECRET_KEY.matcher(key).find();
  }

  /** True for the settings that say where a cluster is and how to log in to it. */
  public static boolean isConnection(String key) {
    return key.matches("(bootstrap|security|sasl|ssl)\\..*");
  }

  /** A client's settings as text, leaving out addresses and credentials. */
  public static Map<String, String> without(Map<?, ?> settings) {
    Map<String, String> shown = new TreeMap<>();
    settings.forEach(
        (key, value) -> {
          if (value != null && !isSecret(key.toString()) && !isConnection(key.toString())) {
            String text =
                value instanceof Class<?> type ? type.getName() : value.toString().strip();
            shown.put(key.toString(), text);
          }
        });
    return shown;
  }

  public String hide(String text) {
    String hidden = text;
    for (String value : values) {
      hidden = hidden.replace(value, HIDDEN);
    }
    return hidden;
  }
}
