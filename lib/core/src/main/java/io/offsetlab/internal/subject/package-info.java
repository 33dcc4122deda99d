/** What runs: a loop or a program, and the processes that run it. */
@NullMarked
package io.offsetlab.internal.subject;

import org.jspecify.annotations.NullMarked;
