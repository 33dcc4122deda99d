package io.offsetlab.internal.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.LabException;
import io.offsetlab.Work;
import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.Event;
import io.offsetlab.internal.history.Event.Evidence;
import io.offsetlab.internal.history.Event.SinkRead;
import io.offsetlab.internal.history.Event.Untraced;
import io.offsetlab.internal.history.Inbox;
import io.offsetlab.internal.plan.SinkSpec;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Reads the real sink, and says which of the run's records it holds. Its methods may block. */
public final class SinkReader {
  private final RunTopics run;
  private final SinkSpec sink;
  private final Origins origins;
  private final Inbox inbox;
  private long keysSeen;
  private boolean finished;

  public SinkReader(RunTopics run, SinkSpec sink, ExpectedRecords expected, Inbox inbox) {
    this.run = run;
    this.sink = sink;
    this.origins = expected.origins;
    this.inbox = inbox;
  }

  /**
   * Runs the reset, and refuses a sink that still holds something: old rows would pass for new
   * ones.
   */
  public void reset() throws Exception {
    Work.Effect reset = sink.reset();
    if (reset != null) {
      reset.run();
    }
    int left = sink.keys() == null ? 0 : tryKeys().size();
    if (left > 0) {
      throw new LabException(
          "Before the run, "
              + sink.name()
              + " already holds "
              + Words.count(left, "key")
              + ". Empty it in Sink.resetWith(...).");
    }
  }

  /** Posts what it holds, if that has grown. */
  public synchronized void peek() {
    SinkRead found = contents(finished ? List.of() : tryKeys());
    if (found.present().count() > keysSeen) {
      keysSeen = found.present().count();
      inbox.post(found);
    }
  }

  /** Posts what it holds at the end, and whatever keeps that from being evidence. */
  public synchronized void finish(RunStatus status) throws Exception {
    finished = true;
    List<byte[]> keys = keys();
    inbox.post(contents(keys));
    // Only a producer's retry gives one record two offsets.
    int mostPlaces = run.plan.producer == null ? 1 : Integer.MAX_VALUE;
    keys.stream()
        .filter(key -> origins.withKey(key).isEmpty())
        .limit(1)
        .forEach(key -> untraced(Evidence.SINK_KEY, new String(key, UTF_8)));
    keys.stream()
        .filter(key -> origins.withKey(key).size() > mostPlaces)
        .limit(1)
        .forEach(key -> untraced(Evidence.SHARED_KEY, new String(key, UTF_8)));
    run.topicNames().stream()
        .filter(topic -> status.readersOf(topic).size() > 1)
        .forEach(topic -> untraced(Evidence.SHARED_TOPIC, topic));
  }

  private void untraced(Evidence evidence, String name) {
    inbox.post(new Untraced(Event.now(), 0, evidence, name));
  }

  /** None if it cannot be read now, as when the table is not made yet or its file is locked. */
  private List<byte[]> tryKeys() {
    try {
      return keys();
    } catch (InterruptedException e) {
      throw Await.stopped();
    } catch (Exception notNow) {
      return List.of();
    }
  }

  private List<byte[]> keys() throws Exception {
    List<byte[]> keys = new ArrayList<>();
    java.util.function.Consumer<@Nullable Object> add =
        key -> keys.add(key instanceof byte[] bytes ? bytes : String.valueOf(key).getBytes(UTF_8));
    Callable<? extends Collection<?>> reader = sink.keys();
    if (reader == null) {
      run.output.read(
          List.of(),
          run.output.stableEnds(run.output.partitions()),
          record -> add.accept(record.key()));
    } else {
      reader.call().forEach(add);
    }
    return keys;
  }

  private SinkRead contents(List<byte[]> keys) {
    Counts counts = new Counts();
    keys.forEach(
        key -> origins.withKey(key).forEach(id -> counts.increment(id.log(), id.offset())));
    return new SinkRead(Event.now(), counts.atLeast(1), counts.atLeast(2));
  }
}
