package io.offsetlab.internal.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.history.Event.Fetch;
import io.offsetlab.internal.history.Event.Phase;
import io.offsetlab.internal.history.History;
import io.offsetlab.internal.report.Charts;
import io.offsetlab.internal.report.Html;
import io.offsetlab.internal.report.OffsetChart;
import io.offsetlab.internal.report.ReplicaChart;
import io.offsetlab.internal.run.Observer;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import org.knowm.xchart.XYChart;

/**
 * A cell's view of work in progress: a line of status, and the chart as it grows. A banner says the
 * same wherever the notebook is scrolled to.
 */
public final class LiveView implements Observer, AutoCloseable {
  private static final long FRAME_NANOS = Duration.ofMillis(700).toNanos();

  /** Drawing may take no more than this share of the time, so that it does not disturb the run. */
  private static final int REST_PER_DRAWING = 5;

  private static final String BANNER_SCRIPT = bannerScript();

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
    this.statusId = kernel.show(running("starting"));
    this.nextFrame = started + FRAME_NANOS;
  }

  @Override
  public void status(String text) {
    update(running(text));
  }

  @Override
  public void progress(String sameName, String text) {
    status(text);
  }

  @Override
  public boolean wantsFrame() {
    return !drawing && System.nanoTime() > nextFrame;
  }

  @Override
  public void frame(History history) {
    drawing = true;
    Jvm.daemon("live-chart", () -> draw(history));
  }

  private void draw(History history) {
    long start = System.nanoTime();
    try {
      boolean consuming = history.of(Fetch.class).findAny().isPresent();
      XYChart chart = consuming ? OffsetChart.of(history, null) : ReplicaChart.of(history, null);
      String done = Words.number(history.records(consuming ? Phase.DONE : Phase.ACKED).count());
      String owed = Words.number(history.ledger().owed().count());
      String progress = done + (consuming ? " of " + owed + " processed" : " acknowledged");
      chart.setTitle(chart.getTitle() + ", " + progress);
      String png = Base64.getEncoder().encodeToString(Charts.png(chart));
      update(
          running(
              progress, "<img alt=\"The run so far\" src=\"data:image/png;base64," + png + "\">"));
    } finally {
      long now = System.nanoTime();
      long rest = Math.min(REST_PER_DRAWING * (now - start), 3 * FRAME_NANOS);
      nextFrame = now + Math.max(FRAME_NANOS, rest);
      drawing = false;
    }
  }

  private Bundle running(String text) {
    return running(text, "<pre>" + Html.escape(name + ": " + text) + "</pre>");
  }

  /** The banner is part of this one output, so it goes when the last line replaces it. */
  private Bundle running(String text, String body) {
    String status = name + ": " + text;
    long millis = (System.nanoTime() - started) / 1_000_000;
    String html =
        "<offsetlab-running data-status=\"%s\" data-millis=\"%s\">%s</offsetlab-running><script>%s</script>"
            .formatted(Html.escape(status), millis, body, BANNER_SCRIPT);
    return new Bundle(Map.of("text/plain", status, "text/html", html));
  }

  private static String bannerScript() {
    try (InputStream script = requireNonNull(LiveView.class.getResourceAsStream("running.js"))) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void update(Bundle bundle) {
    if (!closed) {
      Await.despiteInterrupt(() -> kernel.update(statusId, bundle));
    }
  }

  /** Leaves one line where the growing chart was. */
  public synchronized void finish(String outcome) {
    String time = Words.seconds((System.nanoTime() - started) / 1e9);
    update(Bundle.text(name + ": " + outcome + " (" + time + ")"));
    closed = true;
  }

  @Override
  public void close() {
    finish("did not finish");
  }
}
