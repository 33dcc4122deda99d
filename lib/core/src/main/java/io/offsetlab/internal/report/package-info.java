/** Words, tables, charts and HTML for a judged history. */
@NullMarked
package io.offsetlab.internal.report;

import org.jspecify.annotations.NullMarked;
