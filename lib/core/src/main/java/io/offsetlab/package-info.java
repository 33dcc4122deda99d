/**
 * The whole public API: start a {@link io.offsetlab.Lab}, describe an {@link
 * io.offsetlab.Experiment}, read its {@link io.offsetlab.Run}. May touch any internal package;
 * those are not for use from outside.
 */
@NullMarked
package io.offsetlab;

import org.jspecify.annotations.NullMarked;
