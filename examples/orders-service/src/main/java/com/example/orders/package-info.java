/** Reads JSON orders from Kafka and stores them. Touches Spring alone, and nothing of the lab's. */
@NullMarked
package com.example.orders;

import org.jspecify.annotations.NullMarked;
