/** Starts, stops, breaks and inspects Kafka. Touches only kafka-clients and {@code support}. */
@NullMarked
package io.offsetlab.internal.cluster;

import org.jspecify.annotations.NullMarked;
