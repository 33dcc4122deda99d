package io.offsetlab.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsetlab.LabException;
import io.offsetlab.Work;
import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.SinkContents;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.SinkSpec;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Reads the real sink, and says which of the run's records it holds. */
final class SinkReader {
  private final Arena arena;
  private final SinkSpec sink;

  SinkReader(Arena arena, SinkSpec sink) {
    this.arena = arena;
    this.sink = sink;
  }

  /**
   * Runs the reset, and refuses a sink that still holds something: old rows would pass for new
   * ones.
   */
  void reset() {
    Work.Effect reset = sink.reset();
    if (reset != null) {
      arena.perform(stage -> reset.run(), "that resets " + sink.name());
    }
    int left = sink.keys() == null ? 0 : tryKeys().map(List::size).orElse(0);
    if (left > 0) {
      throw new LabException(
          "Before the run, "
              + sink.name()
              + " already holds "
              + Words.count(left, "key")
              + ". Empty it in Sink.resetWith(...).");
    }
  }

  /** Nothing if it cannot be read now, as when the table is not made yet or its file is locked. */
  Optional<SinkContents> peek() {
    return tryKeys().map(keys -> contents(keys, new ArrayList<>()));
  }

  SinkContents read() {
    List<String> keys = new ArrayList<>();
    arena.perform(stage -> keys.addAll(keys()), "that reads " + sink.name());
    List<String> strangers = new ArrayList<>();
    SinkContents contents = contents(keys, strangers);
    if (!strangers.isEmpty()) {
      arena
          .chronicle()
          .add(
              Kind.UNTRACED,
              0,
              "In "
                  + sink.name()
                  + " the lab found "
                  + Words.count(strangers.size(), "key")
                  + " of no record, such as \""
                  + strangers.get(0)
                  + "\". A sink must give the key of the record behind each effect.");
    }
    return contents;
  }

  private Optional<List<String>> tryKeys() {
    try {
      return Optional.of(keys());
    } catch (InterruptedException e) {
      throw Await.stopped();
    } catch (Exception notNow) {
      return Optional.empty();
    }
  }

  private List<String> keys() throws Exception {
    List<String> keys = new ArrayList<>();
    Callable<? extends Collection<?>> reader = sink.keys();
    if (reader == null) {
      arena
          .output()
          .readAll(
              record -> keys.add(record.key() == null ? "null" : new String(record.key(), UTF_8)));
    } else {
      reader.call().forEach(key -> keys.add(String.valueOf(key)));
    }
    return keys;
  }

  private SinkContents contents(List<String> keys, List<String> strangers) {
    Counts counts = new Counts();
    for (String key : keys) {
      List<Origins.Place> places = arena.origins().withKey(key);
      places.forEach(place -> counts.increment(place.partition(), place.offset()));
      if (places.isEmpty()) {
        strangers.add(key);
      }
    }
    return new SinkContents(counts.atLeast(1), counts.atLeast(2));
  }
}
