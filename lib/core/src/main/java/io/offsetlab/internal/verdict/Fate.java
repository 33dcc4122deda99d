package io.offsetlab.internal.verdict;

/** What can become of a record, other than being processed or stored exactly once. */
public enum Fate {
  LOST("lost"),
  STUCK("stuck"),
  UNCERTAIN("uncertain"),
  DUPLICATED("duplicated"),
  STORED_TWICE("stored twice"),
  REORDERED("out of order"),
  FAILED_YET_STORED("failed yet stored"),
  FAILED("failed"),
  SKIPPED("skipped");

  private final String words;

  Fate(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }
}
