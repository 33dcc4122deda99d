/** What runs in the JVM that gets killed: it watches the subject, journals, and fires faults. */
@NullMarked
package io.offsetlab.internal.probe;

import org.jspecify.annotations.NullMarked;
