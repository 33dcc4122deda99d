/**
 * Shows results and progress in Jupyter. The only package that knows about it; touches report, and
 * the kernel by reflection.
 */
@NullMarked
package io.offsetlab.internal.notebook;

import org.jspecify.annotations.NullMarked;
