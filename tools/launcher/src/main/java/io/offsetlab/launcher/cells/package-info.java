/** What the lab's kernel knows of a notebook's cells. It needs JShell, but not IJava. */
@NullMarked
package io.offsetlab.launcher.cells;

import org.jspecify.annotations.NullMarked;
