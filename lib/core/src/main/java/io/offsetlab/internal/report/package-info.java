/**
 * Words, tables, charts and HTML for a judged history. Touches only history, verdict, Tablesaw and
 * XChart.
 */
@NullMarked
package io.offsetlab.internal.report;

import org.jspecify.annotations.NullMarked;
