package com.example.orders;

/** An order, as its JSON has it. The id is also the record's key. */
public record Order(String id, String item, int quantity) {}
