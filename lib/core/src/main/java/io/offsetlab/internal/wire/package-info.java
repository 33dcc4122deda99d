/** The proxy in front of each broker, where faults on the network happen. */
@NullMarked
package io.offsetlab.internal.wire;

import org.jspecify.annotations.NullMarked;
