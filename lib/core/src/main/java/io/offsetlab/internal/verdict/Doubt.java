package io.offsetlab.internal.verdict;

/** Something that the lab saw and could not judge, and the claims that it stands in the way of. */
public record Doubt(Touches touches, Outcome outcome) {
  /** Which assertions a doubt fails. */
  public enum Touches {
    EVERYTHING,
    DUPLICATES,
    NOTHING
  }
}
