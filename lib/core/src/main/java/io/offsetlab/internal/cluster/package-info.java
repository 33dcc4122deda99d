/** Starts, stops, breaks and inspects Kafka, and holds a run's topics and groups. */
@NullMarked
package io.offsetlab.internal.cluster;

import org.jspecify.annotations.NullMarked;
