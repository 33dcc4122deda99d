package io.offsetlab.internal.plan;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.support.Words;
import java.time.Duration;
import java.util.stream.Stream;

/** The most that the lab takes on, and the checks of single values. */
public final class Limits {
  public static final int RECORDS = 5_000_000;
  public static final int RECORD_BYTES = 8 << 20;
  public static final int PARTITIONS = 500;
  public static final int MEMBERS = 16;
  public static final int FAULTS = 100;
  public static final int PARALLELISM = 64;
  public static final int SWEEP_POINTS = 10_000;

  /** The longest wait for the auto-commit timer: half of the quiet that would end the run. */
  public static final int COMMIT_TIMER_MILLIS = 10_000;

  private Limits() {}

  public static int between(String what, int value, int least, int most) {
    if (value < least || value > most) {
      String range = "from " + Words.number(least) + " to " + Words.number(most);
      throw refusal(what, range, Words.number(value));
    }
    return value;
  }

  public static long atLeast(String what, long value, long least) {
    if (value < least) {
      throw refusal(what, least + " or more", value);
    }
    return value;
  }

  public static Duration duration(String what, Duration value) {
    if (requireNonNull(value, what).isNegative() || value.compareTo(Duration.ofDays(1)) > 0) {
      throw refusal(what, "from zero to one day", value);
    }
    return value;
  }

  private static IllegalArgumentException refusal(String what, String allowed, Object value) {
    return new IllegalArgumentException(what + " must be " + allowed + ", not " + value + ".");
  }

  public static String text(String what, String value) {
    if (requireNonNull(value, what).isBlank()) {
      throw new IllegalArgumentException(what + " must not be blank.");
    }
    return value;
  }

  public static String errorName(String name) {
    if (name.equals("NONE")
        || Stream.of(org.apache.kafka.common.protocol.Errors.values())
            .map(Enum::name)
            .noneMatch(name::equals)) {
      throw new IllegalArgumentException(
          "\"%s\" is not one of Kafka's errors. Use a name from its protocol guide, such as REBALANCE_IN_PROGRESS or UNKNOWN_SERVER_ERROR."
              .formatted(name));
    }
    return name;
  }

  public static String topicName(String name) {
    if (!requireNonNull(name, "topic").matches("(?!__|\\.{1,2}$)[a-zA-Z0-9._-]{1,249}")) {
      String rule =
          "Use up to 249 letters, digits, dots, hyphens and underscores, and do not begin with __.";
      throw new IllegalArgumentException(
          "\"%s\" cannot be a run's topic. %s".formatted(name, rule));
    }
    return name;
  }
}
