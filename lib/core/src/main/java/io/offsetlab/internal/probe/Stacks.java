package io.offsetlab.internal.probe;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.support.Jvm;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the stacks of threads, and writes them for a report. */
final class Stacks {
  private static final List<String> PLATFORM =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "org.apache.kafka.",
          "io.offsetlab.internal.");

  private Stacks() {}

  /** False for the JDK, Kafka and the lab. */
  static boolean isUserClass(String name) {
    return PLATFORM.stream().noneMatch(name::startsWith);
  }

  /**
   * The nearest line of the user's own that led here, or else that of a framework, as file:line.
   */
  static String caller(StackTraceElement[] stack, Predicate<String> isOwn) {
    return Stream.<Predicate<String>>of(
            isOwn,
            Stacks::isUserClass,
            name ->
                !name.matches(
                    "io\\.offsetlab\\.internal\\..*|.*\\.KafkaConsumer|.*\\.reflect\\..*"))
        .flatMap(wanted -> Stream.of(stack).filter(frame -> wanted.test(frame.getClassName())))
        .map(
            frame ->
                requireNonNullElse(frame.getFileName(), frame.getClassName())
                    + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "")
                    + (isOwn.test(frame.getClassName()) ? "" : ", in a library"))
        .findFirst()
        .orElse("");
  }

  /** True if a frame, written as class.method, has a match. */
  static boolean has(StackTraceElement[] stack, Pattern frame) {
    return Stream.of(stack)
        .anyMatch(each -> frame.matcher(each.getClassName() + "." + each.getMethodName()).find());
  }

  /** True if a thread is left that would keep an ordinary JVM alive. */
  static boolean anyNonDaemon() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(
            thread ->
                !thread.isDaemon()
                    && !thread.equals(Thread.currentThread())
                    && !thread.getName().startsWith(Jvm.THREAD_PREFIX));
  }

  /** A stack as Java prints it, down to where the lab called the user's code. */
  static String describe(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals(ChildMain.class.getName()))
        .map(frame -> "\tat " + frame.toString().replaceFirst("^app//", ""))
        .collect(joining("\n"));
  }

  static String describe(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace
        .toString()
        .lines()
        .filter(
            line ->
                !line.contains("io.offsetlab.internal.") && !line.contains("java.lang.Thread.run"))
        .collect(joining("\n"));
  }
}
