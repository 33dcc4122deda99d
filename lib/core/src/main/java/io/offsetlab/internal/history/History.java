package io.offsetlab.internal.history;

import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that happened in a run. The verdict, the charts and the tables are functions of it.
 *
 * @param events all but the per-record events, in order of time
 * @param expected the records that the group should process: no markers, aborted records or gaps
 * @param finalOffsets the broker's view once every process had ended
 * @param unfired the faults that never fired, in words
 * @param stored the log as read back, if a producer ran and the log could be read
 */
public record History(
    Setup setup,
    List<Event> events,
    RecordEvents recordEvents,
    RecordSet expected,
    List<Firing> firings,
    List<String> unfired,
    List<PartitionOffsets> finalOffsets,
    Ending ending,
    Optional<SinkContents> sink,
    Optional<StoredLog> stored) {

  public Stream<Event> of(Kind kind) {
    return kind.isPerRecord()
        ? recordEvents.of(kind)
        : events.stream().filter(event -> event.is(kind));
  }

  public Stream<Event> of(Kind kind, int partition) {
    return of(kind).filter(event -> event.partition() == partition);
  }

  /** Every event, in order of time. */
  public Stream<Event> allEvents() {
    return merge(events.stream(), recordEvents.stream());
  }

  /** Merges two streams that are each in order of time, without holding either in memory. */
  public static Stream<Event> merge(Stream<Event> one, Stream<Event> other) {
    List<Iterator<Event>> sources = List.of(one.iterator(), other.iterator());
    @Nullable Event[] heads = new Event[2];
    Supplier<Optional<Event>> next =
        () -> {
          for (int i = 0; i < 2; i++) {
            heads[i] =
                heads[i] == null && sources.get(i).hasNext() ? sources.get(i).next() : heads[i];
          }
          Event first = heads[0];
          Event second = heads[1];
          int earlier = second == null || (first != null && first.time() <= second.time()) ? 0 : 1;
          heads[earlier] = null;
          return Optional.ofNullable(earlier == 0 ? first : second);
        };
    return Stream.generate(next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
  }

  /**
   * When a process died: at its crash, if it had one, which is a little before the lab saw it gone.
   */
  public long endOf(Event exit) {
    return firings.stream()
        .filter(
            firing ->
                firing.process() == exit.process()
                    && Set.of("halt", "kill").contains(firing.action()))
        .map(Firing::time)
        .findFirst()
        .orElse(exit.time());
  }

  /** Time zero of tables and charts: the first record sent, or else the first batch fetched. */
  public long origin() {
    return of(Kind.SENT)
        .findFirst()
        .or(() -> of(Kind.FETCH).findFirst())
        .or(() -> events.stream().findFirst())
        .map(Event::time)
        .orElse(0L);
  }

  /** Turns times into seconds since the origin. */
  public LongToDoubleFunction clock() {
    long origin = origin();
    return time -> (time - origin) / 1e9;
  }

  /** When the lab began to stop the run's last processes; never, if it has not. */
  public long stopTime() {
    for (int i = events.size() - 1; i >= 0 && !events.get(i).is(Kind.START); i--) {
      if (events.get(i).is(Kind.STOP)) {
        return events.get(i).time();
      }
    }
    return Long.MAX_VALUE;
  }
}
