package io.offsetlab.internal.experiment;

import io.offsetlab.internal.history.Counts;
import io.offsetlab.internal.history.RecordSet;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.JournalReader;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.PlannedFault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One process of a run, from its start to its end, and what its journal says it is doing. */
final class Life {
  /** A record that comes round more often than this in one process is not progress. */
  private static final int FRUITFUL_ATTEMPTS = 3;

  /** One of the process's consumers. */
  static final class Client {
    final Map<Integer, Long> positions = new HashMap<>();
    final Map<String, String> settings = new TreeMap<>();
    List<String> topics = List.of();
    boolean byGroup;
    boolean closed;
    String member = "";
    long lastIdle;
  }

  final int number;
  final int member;
  final Child child;

  final Map<Integer, Client> clients = new HashMap<>();

  /** Fetched, and not yet processed or skipped. */
  final RecordSet.Builder held = new RecordSet.Builder();

  /** In a call of process() that has not ended. */
  final RecordSet.Builder open = new RecordSet.Builder();

  private final JournalReader journal;
  private final Counts fetches = new Counts();
  private final Counts endings = new Counts();

  boolean polled;
  boolean madeProgress;

  /** The latest stack trace in its journal. */
  String trace = "";

  /** The fault that is ending it, and when that fired. */
  @Nullable PlannedFault doom;

  long doomTime;

  /** When SIGKILL follows the SIGTERM that it was sent. */
  @Nullable Duration killAt;

  /** How it ended, if the lab knows better than its exit status. */
  String fate = "";

  Duration lastPoll = Duration.ZERO;
  @Nullable Duration lastBusy;

  Life(int number, int member, Child child, Path journalFile) {
    this.number = number;
    this.member = member;
    this.child = child;

    this.journal = new JournalReader(journalFile, number);
  }

  void drain(java.util.function.Consumer<Event> listener) {
    journal.drain(listener);
  }

  /** The open consumers that read a topic. */
  Stream<Client> readers(String topic) {
    return clients.values().stream()
        .filter(client -> !client.closed && client.topics.contains(topic));
  }

  /** Takes in an event of its own, and says whether that is an advance. */
  boolean take(Event event, Duration now) {
    int partition = event.partition();
    switch (event.kind()) {
      case BEGIN, EFFECT -> {
        boolean fruitful = endings.get(partition, event.offset()) < FRUITFUL_ATTEMPTS;
        if (fruitful) {
          open.add(partition, event.offset());
        }
        return fruitful;
      }
      case DONE, SKIP, FAILED -> {
        open.remove(partition, event.offset(), event.offset() + 1);
        if (!event.is(Kind.FAILED)) {
          held.remove(partition, event.offset(), event.offset() + 1);
        }
        return endings.increment(partition, event.offset()) <= FRUITFUL_ATTEMPTS;
      }
      case FETCH -> {
        held.add(partition, event.offset(), event.end());
        client(event).positions.put(partition, event.end());
        lastPoll = now;
        return fetches.increment(partition, event.offset()) == 1;
      }
      case POLL, IDLE -> {
        polled = true;
        lastPoll = now;
        if (event.is(Kind.IDLE)) {
          client(event).lastIdle = event.time();
        }
      }
      case SEEK -> {
        held.remove(partition, Math.max(0, event.offset()), Integer.MAX_VALUE);
        client(event).positions.put(partition, event.offset());
      }
      case ASSIGN, POSITION -> client(event).positions.put(partition, event.offset());
      case REVOKE -> client(event).positions.remove(partition);
      case SUBSCRIBE -> {
        client(event).topics = List.of(event.text().split(",", -1));
        client(event).byGroup = event.offset() == 1;
        return true;
      }
      case CLIENT ->
          event
              .text()
              .lines()
              .map(line -> line.split("=", 2))
              .filter(pair -> pair.length == 2)
              .forEach(pair -> client(event).settings.put(pair[0], pair[1]));
      case MEMBER -> client(event).member = event.text();
      case CLOSE -> client(event).closed = true;
      case BUSY -> lastBusy = now;
      case THREW, HUNG, NOT_POLLING ->
          trace = event.is(Kind.HUNG) && !trace.isEmpty() && !polled ? trace : event.text();
      default -> {}
    }
    return false;
  }

  private Client client(Event event) {
    return clients.computeIfAbsent(event.client(), id -> new Client());
  }
}
