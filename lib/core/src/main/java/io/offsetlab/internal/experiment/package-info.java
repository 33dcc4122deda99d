/**
 * Runs a plan: supervises child JVMs, fires faults and writes the history. Never touches verdict,
 * report or notebook.
 */
@NullMarked
package io.offsetlab.internal.experiment;

import org.jspecify.annotations.NullMarked;
