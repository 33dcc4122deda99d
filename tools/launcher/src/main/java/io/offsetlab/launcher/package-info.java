/**
 * What ./lab does once there is a JDK: install the kernel, run notebooks, copy them. Touches the
 * library and Jupyter's command line.
 */
@NullMarked
package io.offsetlab.launcher;

import org.jspecify.annotations.NullMarked;
