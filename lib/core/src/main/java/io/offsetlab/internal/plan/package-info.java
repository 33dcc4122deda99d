/**
 * What an experiment asks for, and the checks that refuse the impossible before anything starts.
 */
@NullMarked
package io.offsetlab.internal.plan;

import org.jspecify.annotations.NullMarked;
