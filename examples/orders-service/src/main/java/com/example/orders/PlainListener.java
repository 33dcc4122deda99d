package com.example.orders;

import org.springframework.context.annotation.Profile;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

/** Stores each order before it returns, and Spring commits only after that. */
@Component
@Profile("default")
record PlainListener(OrderBook book) {
  @KafkaListener(topics = "orders")
  void on(Order order) {
    book.store(order);
  }
}
