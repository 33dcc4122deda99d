/** Judges a history: each record's fate, its cause, and what is in doubt. Pure functions. */
@NullMarked
package io.offsetlab.internal.verdict;

import org.jspecify.annotations.NullMarked;
