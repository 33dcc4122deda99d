/** One run, from its turn on the cluster to its history: the supervisor, the end rule and steps. */
@NullMarked
package io.offsetlab.internal.run;

import org.jspecify.annotations.NullMarked;
