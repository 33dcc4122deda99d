/** The files that a subject's JVM shares with the lab: its journal, and the run's counters. */
@NullMarked
package io.offsetlab.internal.journal;

import org.jspecify.annotations.NullMarked;
