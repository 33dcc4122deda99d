package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;

/** A cause, the process behind it or 0, and the sentence that tells of it. */
public record Why(Cause cause, int process, String text) {
  static Why of(Cause cause, String text) {
    return new Why(cause, 0, text);
  }
}
