package io.offsetlab.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.Experiment;
import io.offsetlab.Exploration;
import io.offsetlab.Lab;
import io.offsetlab.LabException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One call of the command line, from its words to its exit status. */
public final class Main {
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

  private final PrintWriter out;
  private final PrintWriter err;
  private final Wording wording;
  private final Supplier<Lab> labs;
  private final List<String> args;
  private volatile boolean stopped;

  Main(List<String> args, PrintWriter out, PrintWriter err, Supplier<Lab> labs) {
    this.args = args;
    this.out = out;
    this.err = err;
    this.labs = labs;
    this.wording = new Wording(args, System.getenv());
  }

  /** Returns the exit status. */
  public static int call(String[] args) {
    System.setProperty("java.awt.headless", "true");
    // A JDBC driver logs a URL that it cannot parse, with its password.
    LogManager.getLogManager().reset();
    Main call =
        new Main(
            List.of(args),
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            Lab::start);
    call.hidePasswordsInCrashes();
    Thread worker = Thread.currentThread();
    CountDownLatch ended = new CountDownLatch(1);
    Thread onSignal = new Thread(() -> call.stop(worker, ended));
    Runtime.getRuntime().addShutdownHook(onSignal);
    int status = call.run();
    ended.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException ignored) {
      // A signal is ending the JVM, and gives it its status.
    }
    return status;
  }

  /** {@link Boot} reports a thread's death, but knows no passwords. */
  private void hidePasswordsInCrashes() {
    Thread.UncaughtExceptionHandler boot = Thread.getDefaultUncaughtExceptionHandler();
    Throwable crash = new Error("see the trace above");
    crash.setStackTrace(new StackTraceElement[0]);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          try {
            say(describe(failure));
          } finally {
            boot.uncaughtException(thread, crash);
          }
        });
  }

  /** Keeps the JVM alive until the run has ended its processes. */
  private void stop(Thread worker, CountDownLatch ended) {
    stopped = true;
    worker.interrupt();
    say("Stopped, with no verdict.");
    try {
      ended.await(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  int run() {
    try {
      Options options = new Options();
      CommandLine line = new CommandLine(options).setExpandAtFiles(false).setStopAtPositional(true);
      if (line.parseArgs(args.toArray(String[]::new)).isUsageHelpRequested()) {
        line.usage(out);
        return 0;
      }
      return check(options, new Call(options, this::say));
    } catch (CommandLine.ParameterException e) {
      say(e.getMessage() + ". See --help.");
    } catch (RuntimeException | Error e) {
      say(describe(e));
    }
    return Outcome.Verdict.ERROR.status;
  }

  private int check(Options options, Call call) {
    Exploration found = null;
    Outcome outcome;
    say("Starting Kafka.");
    try (Lab lab = labs.get()) {
      Experiment experiment = call.on(lab);
      found = options.budget == null ? experiment.explore() : experiment.explore(options.budget);
      outcome = Outcome.of(call.name, found, wording);
    } catch (RuntimeException e) {
      outcome = Outcome.error(call.name, wording.of(describe(e)));
    }
    // Ctrl-C reaches the broker and the program too, so whatever came of the last run is void.
    if (stopped) {
      return Outcome.Verdict.ERROR.status;
    }
    (outcome.verdict() == Outcome.Verdict.ERROR ? err : out).println(outcome.story());
    return save(options, outcome, found) || outcome.verdict() != Outcome.Verdict.NO_LOSS
        ? outcome.verdict().status
        : Outcome.Verdict.ERROR.status;
  }

  private boolean save(Options options, Outcome outcome, @Nullable Exploration found) {
    boolean json = write(options.json, () -> Formats.json(outcome));
    boolean junit = write(options.junit, () -> Formats.junit(outcome));
    boolean html = found == null || write(options.report, () -> Formats.html(found, wording));
    return json && junit && html;
  }

  private boolean write(@Nullable Path file, Supplier<String> text) {
    try {
      if (file != null) {
        Files.write(file, text.get().getBytes(UTF_8));
        say("Wrote " + file.toAbsolutePath().normalize());
      }
      return true;
    } catch (IOException | RuntimeException | LinkageError | InternalError e) {
      // The last two come from a JDK that finds no font for the chart.
      say("Cannot write %s (%s).".formatted(file, e));
      return false;
    }
  }

  private static String describe(Throwable failure) {
    if (failure instanceof LabException || failure instanceof IllegalArgumentException) {
      return String.valueOf(failure.getMessage());
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }

  private void say(String text) {
    err.println("check: " + wording.of(text));
  }
}
