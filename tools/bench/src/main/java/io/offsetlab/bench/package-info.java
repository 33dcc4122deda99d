/** The benchmark. Touches the library, and Kafka's test kit as a peer. */
@NullMarked
package io.offsetlab.bench;

import org.jspecify.annotations.NullMarked;
