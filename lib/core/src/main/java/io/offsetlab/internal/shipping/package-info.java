/** Packs a loop, its classes and its variables for a child JVM. */
@NullMarked
package io.offsetlab.internal.shipping;

import org.jspecify.annotations.NullMarked;
