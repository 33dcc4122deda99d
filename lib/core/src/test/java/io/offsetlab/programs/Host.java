package io.offsetlab.programs;

import io.offsetlab.Experiment;
import io.offsetlab.Fault;
import io.offsetlab.Lab;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * A JVM that uses a lab, prints the stage that it has been asked to reach, and stays there to be
 * killed.
 */
public final class Host {
  private Host() {}

  public static void main(String[] args) throws InterruptedException {
    String stage = args[0];
    if (stage.equals("booting")) {
      System.out.println(stage);
    }
    Lab lab = Lab.start();
    Experiment slow =
        lab.experiment(stage)
            .records(1000)
            .workTime(Duration.ofMillis(100))
            .consumerConfig("max.poll.records", 5)
            .consumer(
                (consumer, work) -> {
                  consumer.subscribe(List.of(work.topic()));
                  while (work.running()) {
                    consumer
                        .poll(Duration.ofMillis(100))
                        .forEach(
                            record ->
                                work.process(
                                    record,
                                    () ->
                                        System.out.print(
                                            work.processNumber() == 2 ? "draining\n" : "")));
                  }
                });
    switch (stage) {
      case "producing" ->
          lab.experiment(stage)
              .producer(
                  (producer, feed) -> {
                    producer.send(feed.records().get(0)).get();
                    System.out.println("producing");
                    new CountDownLatch(1).await();
                  })
              .run();
      case "paused" -> {
        lab.broker(1).pause();
        System.out.println(stage);
      }
      case "draining" -> slow.fastDrain(false).fault(Fault.halt().afterRecords(1)).run();
      default -> {}
    }
    new CountDownLatch(1).await();
  }
}
