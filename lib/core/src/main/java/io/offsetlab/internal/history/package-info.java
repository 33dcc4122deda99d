/**
 * What happened in a run, as immutable data. Touches only the journal's events and {@code support}.
 */
@NullMarked
package io.offsetlab.internal.history;

import org.jspecify.annotations.NullMarked;
