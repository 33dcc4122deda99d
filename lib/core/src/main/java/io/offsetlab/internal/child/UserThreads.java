package io.offsetlab.internal.child;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Tells whether the user's own threads are at work, so that a slow worker is not taken for idle.
 */
final class UserThreads {
  private static final List<String> PLATFORM =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "org.apache.kafka.",
          "io.offsetlab.internal.");

  /** The thread that runs a lambda's loop; whether it is at work shows in its polls. */
  static final String LOOP = "poll-loop";

  private UserThreads() {}

  static boolean isUserClass(String name) {
    return PLATFORM.stream().noneMatch(name::startsWith);
  }

  /** True if a thread runs or sleeps in the user's code. One parked on a queue is idle. */
  static boolean anyBusy(Predicate<String> isUserClass) {
    return Thread.getAllStackTraces().entrySet().stream()
        .anyMatch(thread -> isBusy(thread.getKey(), List.of(thread.getValue()), isUserClass));
  }

  private static boolean isBusy(
      Thread thread, List<StackTraceElement> stack, Predicate<String> isUserClass) {
    if (stack.isEmpty() || thread.getName().equals(LOOP)) {
      return false;
    }
    boolean sleeping = stack.get(0).getMethodName().startsWith("sleep");
    boolean polling =
        stack.stream().anyMatch(frame -> frame.getClassName().endsWith(".KafkaConsumer"));
    // A pool's task that waits, as for an HTTP call's future, is still at work; one that waits for
    // a queue is not.
    boolean inTask =
        stack.stream().anyMatch(frame -> frame.getMethodName().equals("runWorker"))
            && stack.stream()
                .noneMatch(
                    frame ->
                        frame
                            .getClassName()
                            .matches("java\\.util\\.concurrent\\.\\w*(Queue|Deque)"));
    return !polling
        && (sleeping || inTask || thread.getState() == Thread.State.RUNNABLE)
        && stack.stream().anyMatch(frame -> isUserClass.test(frame.getClassName()));
  }

  /** True if a thread is left that would keep an ordinary JVM alive. */
  static boolean anyNonDaemon() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(
            thread ->
                !thread.isDaemon()
                    && !thread.equals(Thread.currentThread())
                    && !thread.getName().startsWith(Lifeline.THREAD_PREFIX));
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
                !line.contains(ChildMain.class.getName()) && !line.contains("java.lang.Thread.run"))
        .collect(joining("\n"));
  }
}
