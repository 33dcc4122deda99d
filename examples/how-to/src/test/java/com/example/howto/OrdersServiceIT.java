package com.example.howto;

import io.offsetlab.Fault;
import io.offsetlab.Lab;
import io.offsetlab.Program;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrdersServiceIT {
  @Test
  void losesNoOrderInACrash(@TempDir Path folder) {
    Program service =
        Program.jar(Path.of(System.getProperty("orders.jar")))
            .handler("com.example.orders.OrderBook#store")
            .env("ORDERS_DB", folder.resolve("orders.db").toString());
    String json = "{\"id\": \"%s\", \"item\": \"tea\", \"quantity\": 1}";

    Lab.shared()
        .experiment("orders service")
        .topic("orders")
        .group("orders")
        .deadLetterTopics("orders-dlt")
        .records(
            Stream.of("a", "b", "c")
                .map(id -> new ProducerRecord<>("orders", id, json.formatted(id)))
                .toList())
        .program(service)
        .fault(Fault.halt().afterRecords(2))
        .run()
        .assertNoLoss();
  }
}
