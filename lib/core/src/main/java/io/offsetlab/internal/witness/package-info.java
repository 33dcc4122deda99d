/**
 * What the lab sees for itself, each on a thread of its own: the logs, commits, groups and sink.
 */
@NullMarked
package io.offsetlab.internal.witness;

import org.jspecify.annotations.NullMarked;
