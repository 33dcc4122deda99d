/** Waiting, files, JVM command lines and wording. Touches nothing else in the library. */
@NullMarked
package io.offsetlab.internal.support;

import org.jspecify.annotations.NullMarked;
