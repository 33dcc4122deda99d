/** Judges a history: each record's fate, and its cause. Pure functions; touches only history. */
@NullMarked
package io.offsetlab.internal.verdict;

import org.jspecify.annotations.NullMarked;
