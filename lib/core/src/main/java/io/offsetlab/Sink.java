package io.offsetlab;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.SinkSpec;
import java.util.Collection;
import java.util.concurrent.Callable;

/**
 * Where the effects really end up. With a sink, a record counts as processed if its key is there at
 * the end, and as duplicated if it is there twice, whatever the loop or handler claimed.
 *
 * <pre>{@code
 * Sink.of("the orders table", () -> selectAllIds()).resetWith(() -> deleteAllRows())
 * }</pre>
 */
public final class Sink {
  private final SinkSpec spec;

  private Sink(SinkSpec spec) {
    this.spec = spec;
  }

  /**
   * A sink of your own.
   *
   * @param keys returns the Kafka key behind each stored effect, as often as it is stored; it runs
   *     in your own JVM, during the run and after it
   */
  public static Sink of(String name, Callable<? extends Collection<?>> keys) {
    return new Sink(
        new SinkSpec(Limits.text("A sink's name", name), requireNonNull(keys, "keys"), null));
  }

  /** The committed records of {@link Work#outputTopic()}, by key. */
  public static Sink outputTopic() {
    return new Sink(new SinkSpec("the output topic", null, null));
  }

  /** Empties the sink before each run. A run refuses a sink that is not empty. */
  public Sink resetWith(Work.Effect reset) {
    return new Sink(new SinkSpec(spec.name(), spec.keys(), requireNonNull(reset, "reset")));
  }

  SinkSpec spec() {
    return spec;
  }

  @Override
  public String toString() {
    return spec.name();
  }
}
