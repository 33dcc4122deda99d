package io.offsetlab;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.ProgramSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A whole program as an experiment's subject, with no change to its code.
 *
 * <pre>{@code
 * Program.jar(Path.of("orders.jar")).handler("com.acme.Orders#handle")
 * }</pre>
 *
 * Every kafka-clients client in it is pointed at the lab. One that cannot be, such as a shaded one,
 * is stopped before it connects. Databases and all other connections are not redirected. Immutable.
 */
public final class Program {
  private final ProgramSpec spec;

  private Program(ProgramSpec spec) {
    this.spec = spec;
  }

  /** As {@code java -jar} would run it. A Spring Boot jar is fine. */
  public static Program jar(Path jar) {
    return launching("-jar", jar.toAbsolutePath().toString());
  }

  private static Program launching(String... launch) {
    return new Program(new ProgramSpec(List.of(launch), List.of(), List.of(), Map.of(), List.of()));
  }

  /** As {@code java -cp classpath mainClass} would run it. */
  public static Program main(String mainClass, String classpath) {
    if (!Limits.text("The main class", mainClass).matches("[\\p{L}\\w$.]+")) {
      throw new IllegalArgumentException(
          "\"" + mainClass + "\" is not a class name. Give it in full, such as com.acme.Main.");
    }
    return launching("-cp", Limits.text("The classpath", classpath), mainClass);
  }

  /**
   * The method that performs the effect, as "com.acme.Orders#handle". A record counts as processed
   * when it returns normally. It may take a ConsumerRecord, a deserialized value, or a batch of
   * either.
   */
  public Program handler(String method) {
    return handlers(method);
  }

  /** Several such methods. An effect counts for the group whose consumer delivered its record. */
  public Program handlers(String... methods) {
    for (String method : methods) {
      if (!method.matches("[\\p{L}\\w$.]+#[\\p{L}\\w$]+")) {
        throw new IllegalArgumentException(
            "\"%s\" does not name a handler. Write class#method, such as com.acme.Orders#handle."
                .formatted(method));
      }
    }
    return new Program(
        new ProgramSpec(
            spec.launch(), List.of(methods), spec.args(), spec.env(), spec.jvmOptions()));
  }

  /** The program's command-line arguments. */
  public Program args(String... args) {
    return new Program(
        new ProgramSpec(
            spec.launch(), spec.handlers(), List.of(args), spec.env(), spec.jvmOptions()));
  }

  /**
   * Adds an environment variable. The lab sets OFFSETLAB_BOOTSTRAP, OFFSETLAB_TOPIC,
   * OFFSETLAB_GROUP and OFFSETLAB_DIR itself, and replaces {@code ${NAME}} of these in variables,
   * arguments and JVM options.
   */
  public Program env(String name, String value) {
    if (name.isEmpty() || name.contains("=")) {
      throw new IllegalArgumentException(
          "An environment variable's name must not be empty or hold \"=\". Use .env(name, value).");
    }
    Map<String, String> env = new HashMap<>(spec.env());
    env.put(name, requireNonNull(value, name));
    return new Program(
        new ProgramSpec(
            spec.launch(), spec.handlers(), spec.args(), Map.copyOf(env), spec.jvmOptions()));
  }

  /** Adds several environment variables. */
  public Program env(Map<String, String> variables) {
    Program program = this;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      program = program.env(variable.getKey(), variable.getValue());
    }
    return program;
  }

  /** Options for its JVM, such as -Dname=value, or -Xmx1g in place of the lab's 512 MB. */
  public Program jvmOptions(String... options) {
    return new Program(
        new ProgramSpec(spec.launch(), spec.handlers(), spec.args(), spec.env(), List.of(options)));
  }

  ProgramSpec spec() {
    return spec;
  }

  @Override
  public String toString() {
    return spec.toString();
  }
}
