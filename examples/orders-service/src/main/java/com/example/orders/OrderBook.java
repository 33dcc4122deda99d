package com.example.orders;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** The database. */
@Repository
public class OrderBook {
  private final JdbcTemplate jdbc;

  OrderBook(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /** The service's one effect. An order that comes again changes nothing. */
  public void store(Order order) {
    jdbc.update(
        "insert into orders values (?, ?, ?) on conflict do nothing",
        order.id(),
        order.item(),
        order.quantity());
  }
}
