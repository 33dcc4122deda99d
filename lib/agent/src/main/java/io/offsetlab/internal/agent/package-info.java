/**
 * Weaves calls to a {@link io.offsetlab.internal.agent.Probe} into a user's program. Touches only
 * the JDK and Byte Buddy; knows Kafka by name alone.
 */
@NullMarked
package io.offsetlab.internal.agent;

import org.jspecify.annotations.NullMarked;
