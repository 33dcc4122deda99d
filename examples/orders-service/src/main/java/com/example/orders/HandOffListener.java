package com.example.orders;

import java.util.concurrent.ExecutorService;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

/** Broken on purpose: it returns at once, so Spring commits orders that are still in the queue. */
@Component
@Profile("hand-off")
record HandOffListener(OrderBook book, ExecutorService workers) {
  @KafkaListener(topics = "orders")
  void on(Order order) {
    workers.execute(() -> book.store(order));
  }
}
