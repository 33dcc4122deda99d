package io.offsetlab.internal.verdict;

import io.offsetlab.Cause;
import io.offsetlab.internal.history.Event.Death;
import io.offsetlab.internal.history.Event.Exit;

/** A cause, the process behind it or 0, and the sentence that tells of it. */
public record Why(Cause cause, int process, String text) {
  static Why of(Cause cause, String text) {
    return new Why(cause, 0, text);
  }

  static Why ofDeath(Exit exit, String text) {
    return new Why(
        exit.death() == Death.THREW ? Cause.EXCEPTION : Cause.CRASH, exit.process(), text);
  }

  Why saying(String otherText) {
    return new Why(cause, process, otherText);
  }
}
