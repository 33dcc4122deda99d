package io.offsetlab.programs;

import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Run;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.utils.AppInfoParser;
import tech.tablesaw.api.Table;

/** Uses a lab with whichever kafka-clients is on the classpath, and prints what it finds. */
public final class OldClientUser {
  private OldClientUser() {}

  public static void main(String[] args) {
    System.out.println("client: " + AppInfoParser.getVersion());
    try (Lab lab = Lab.start()) {
      Run produced =
          lab.experiment("producer")
              .records(10)
              .producerConfig("enable.idempotence", false)
              .producer(
                  (producer, feed) -> {
                    for (var record : feed.records()) {
                      producer.send(record).get();
                    }
                  })
              .fault(Fault.dropResponse().atRequest(4))
              .run();
      System.out.println("producer: " + produced.verdict() + " " + produced.storedTwice());

      Run consumed =
          lab.experiment("consumer")
              .topic("orders")
              .records(20)
              .consumerConfig("max.poll.records", 10)
              .consumerConfig("enable.auto.commit", false)
              .consumer(
                  (consumer, work) -> {
                    consumer.subscribe(List.of(work.topic()));
                    while (work.running()) {
                      ConsumerRecords<String, String> batch = consumer.poll(Duration.ofMillis(100));
                      batch.forEach(work::process);
                      consumer.commitSync();
                    }
                  })
              .fault(Fault.halt().afterRecords(14))
              .run();
      System.out.println("consumer: " + consumed.verdict() + " " + consumed.duplicated());

      Table replicas = lab.replicas("orders");
      System.out.println(
          "replicas: " + replicas.columns().stream().map(column -> column.getString(0)).toList());
    }
  }
}
