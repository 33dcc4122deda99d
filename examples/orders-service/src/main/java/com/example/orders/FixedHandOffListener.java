package com.example.orders;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

/** Hands off too, but returns the future, so Spring commits an order only when that completes. */
@Component
@Profile("hand-off-fixed")
record FixedHandOffListener(OrderBook book, ExecutorService workers) {
  @KafkaListener(topics = "orders")
  CompletableFuture<Void> on(Order order) {
    return CompletableFuture.runAsync(() -> book.store(order), workers);
  }
}
