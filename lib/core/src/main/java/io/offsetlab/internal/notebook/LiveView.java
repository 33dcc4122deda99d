package io.offsetlab.internal.notebook;

import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.report.OffsetChart;
import io.offsetlab.internal.report.ReplicaChart;
import io.offsetlab.internal.run.Observer;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Words;
import java.time.Duration;
import org.knowm.xchart.XYChart;

/** A cell's view of work in progress: a line of status, and the chart as it grows. */
public final class LiveView implements Observer, AutoCloseable {
  private static final long FRAME_NANOS = Duration.ofMillis(700).toNanos();

  /** Drawing may take no more than this share of the time, so that it does not disturb the run. */
  private static final int REST_PER_DRAWING = 5;

  private final Kernel kernel;
  private final String name;
  private final String statusId;
  private final long started = System.nanoTime();
  private volatile long nextFrame;
  private volatile boolean drawing;
  private boolean closed;

  public LiveView(Kernel kernel, String name) {
    this.kernel = kernel;
    this.name = name;
    this.statusId = kernel.show(Bundle.text(name + ": starting"));
    this.nextFrame = started + FRAME_NANOS;
  }

  @Override
  public void status(String text) {
    update(Bundle.text(name + ": " + text));
  }

  @Override
  public boolean wantsFrame() {
    return !drawing && System.nanoTime() > nextFrame;
  }

  @Override
  public void frame(History history) {
    drawing = true;
    Jvm.daemon(
        "live-chart",
        () -> {
          long start = System.nanoTime();
          try {
            boolean consuming = history.of(Fetch.class).findAny().isPresent();
            XYChart chart =
                consuming ? OffsetChart.of(history, null) : ReplicaChart.of(history, null);
            long done = history.records(consuming ? Phase.DONE : Phase.ACKED).count();
            chart.setTitle(
                chart.getTitle()
                    + ", "
                    + Words.number(done)
                    + (consuming
                        ? " of " + Words.number(history.ledger().owed().count()) + " processed"
                        : " acknowledged"));
            update(Bundle.of(chart));
          } finally {
            long now = System.nanoTime();
            nextFrame =
                now
                    + Math.max(
                        FRAME_NANOS, Math.min(REST_PER_DRAWING * (now - start), 3 * FRAME_NANOS));
            drawing = false;
          }
        });
  }

  private synchronized void update(Bundle bundle) {
    if (!closed) {
      Await.despiteInterrupt(() -> kernel.update(statusId, bundle));
    }
  }

  /** Leaves one line where the growing chart was. */
  public synchronized void finish(String outcome) {
    update(
        Bundle.text(
            name
                + ": "
                + outcome
                + " ("
                + Words.seconds((System.nanoTime() - started) / 1e9)
                + ")"));
    closed = true;
  }

  @Override
  public void close() {
    finish("did not finish");
  }
}
