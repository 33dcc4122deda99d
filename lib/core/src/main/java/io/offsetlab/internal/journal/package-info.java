/**
 * The files that a child JVM shares with the lab: its journal, and the run's counters. Touches only
 * the JDK.
 */
@NullMarked
package io.offsetlab.internal.journal;

import org.jspecify.annotations.NullMarked;
