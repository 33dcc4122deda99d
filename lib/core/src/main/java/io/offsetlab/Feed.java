package io.offsetlab;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What a producer loop is to send. */
public interface Feed {
  /** The run's topic. */
  String topic();

  /** The numbered records: record i is for partition i mod n, with i as its key and value. */
  List<ProducerRecord<String, String>> records();
}
