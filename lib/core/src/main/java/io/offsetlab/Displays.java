package io.offsetlab;

import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.notebook.Bundle;
import io.offsetlab.internal.notebook.Kernel;
import io.offsetlab.internal.notebook.LiveView;
import io.offsetlab.internal.run.Observer;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.XYChart;
import tech.tablesaw.api.Table;

/** Tells Jupyter, if this JVM is a kernel, how to show the library's types. */
final class Displays {
  private static final AtomicInteger OPEN_VIEWS = new AtomicInteger();

  static {
    Kernel.current().ifPresent(Displays::addRenderers);
  }

  private static void addRenderers(Kernel kernel) {
    kernel.shareCells();
    kernel.render(Run.class, run -> List.of(Bundle.of(run.result()), Bundle.of(run.chart())));
    kernel.render(
        Comparison.class, runs -> List.of(Bundle.of(runs.table()), Bundle.of(runs.chart())));
    kernel.render(
        Sweep.class, sweep -> List.of(Bundle.text(sweep.headline()), Bundle.of(sweep.chart())));
    kernel.render(
        Exploration.class,
        found ->
            List.of(
                Bundle.of(found.account().headline(), found.account().sections()),
                Bundle.of(found.chart())));
    kernel.render(Player.class, player -> List.of(Bundle.html(player.toString(), player.html())));
    kernel.render(Table.class, table -> List.of(Bundle.of(table)));
    kernel.render(XYChart.class, chart -> List.of(Bundle.of(chart)));
    kernel.render(CategoryChart.class, chart -> List.of(Bundle.of(chart)));
  }

  private Displays() {}

  /** Loading this class does the work, once. */
  static void register() {}

  /** Does some work under a live view, if there is a cell to show one in. */
  static <T> T live(String name, Function<Observer, T> work, Function<T, String> outcome) {
    Optional<Kernel> kernel = Kernel.current();
    if (kernel.isEmpty()) {
      return work.apply(Observer.PLAIN);
    }
    OPEN_VIEWS.incrementAndGet();
    try (LiveView view = new LiveView(kernel.get(), name)) {
      T result = work.apply(view);
      boolean stopped = Thread.currentThread().isInterrupted();
      view.finish((stopped ? "stopped; " : "") + outcome.apply(result));
      if (stopped && result instanceof Exploration) {
        // A stopped cell never gets to its last line, which would have shown this.
        Await.despiteInterrupt(() -> kernel.get().display(result));
      }
      return result;
    } finally {
      OPEN_VIEWS.decrementAndGet();
    }
  }

  /** Shows that Kafka is starting, unless a view already shows the work that needs it. */
  static Cluster start(Supplier<Cluster> starter) {
    return OPEN_VIEWS.get() > 0
        ? starter.get()
        : live(
            "Kafka",
            observer -> starter.get(),
            cluster -> Words.count(cluster.brokers().ids().size(), "broker") + " ready");
  }
}
