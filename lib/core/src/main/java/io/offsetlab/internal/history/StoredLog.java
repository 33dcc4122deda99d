package io.offsetlab.internal.history;

import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the topic held after a producer had run. A record is known by the place that it would have
 * in a perfect run: record i in partition i mod n, at offset i / n.
 *
 * @param fed every record that the producer was to send, by that place
 * @param places for each log, the place of the record at each offset, or -1 where there is none
 */
public record StoredLog(RecordSet fed, SortedMap<Log, int[]> places) {
  /** Told of each record in the log, in order. */
  public interface Visitor {
    void visit(RecordId stored, RecordId place);
  }

  public StoredLog(RecordSet fed) {
    this(fed, new TreeMap<>(Log.ORDER));
  }

  public void forEach(Visitor visitor) {
    places.forEach(
        (log, placeAt) -> {
          Log perfect = new Log(log.partition(), 0);
          for (int offset = 0; offset < placeAt.length; offset++) {
            if (placeAt[offset] >= 0) {
              visitor.visit(new RecordId(log, offset), new RecordId(perfect, placeAt[offset]));
            }
          }
        });
  }
}
