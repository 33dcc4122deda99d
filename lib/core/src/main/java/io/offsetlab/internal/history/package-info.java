/** What happened in a run: typed events, and the ledger that is folded from them. */
@NullMarked
package io.offsetlab.internal.history;

import org.jspecify.annotations.NullMarked;
