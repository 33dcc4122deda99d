package com.example.orders;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.support.converter.RecordMessageConverter;
import org.springframework.kafka.support.converter.StringJacksonJsonMessageConverter;
import org.springframework.util.backoff.FixedBackOff;

/** The service. Its profile chooses the listener: default, hand-off or hand-off-fixed. */
@SpringBootApplication(proxyBeanMethods = false)
public class OrdersService {
  public static void main(String[] args) {
    SpringApplication.run(OrdersService.class, args);
  }

  @Bean
  RecordMessageConverter json() {
    return new StringJacksonJsonMessageConverter();
  }

  /** An order that fails three times, or is not JSON, goes to the topic orders-dlt. */
  @Bean
  DefaultErrorHandler deadLetters(KafkaTemplate<?, ?> kafka) {
    DefaultErrorHandler handler =
        new DefaultErrorHandler(new DeadLetterPublishingRecoverer(kafka), new FixedBackOff(100, 2));
    // A listener that returns futures is paused until its batch is done, so a seek would leave the
    // rest of the batch stuck.
    handler.setSeekAfterError(false);
    return handler;
  }

  /** At shutdown it is closed, which from Java 19 on lets it finish its queue. */
  @Bean
  ExecutorService workers() {
    return Executors.newSingleThreadExecutor();
  }
}
