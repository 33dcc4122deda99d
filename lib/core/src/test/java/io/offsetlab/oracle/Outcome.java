package io.offsetlab.oracle;

import io.offsetlab.Verdict;

/** How the lab's claim stands to the truth: the first of these that applies. */
enum Outcome {
  EXCEPTION,
  FALSE_PASS,
  FALSE_LOSS,
  FALSE_DUPLICATE,
  FALSE_STUCK,
  INCONCLUSIVE,
  RIGHT;

  boolean isWrong() {
    return this != INCONCLUSIVE && this != RIGHT;
  }

  static Outcome of(Case subject, Truth truth, Claim claim) {
    if (isFalsePass(truth, claim)) {
      return FALSE_PASS;
    }
    if (!truth.lost().containsAll(claim.lost())
        || claim.lost().size() > subject.mostLost()
        || (claim.verdict() == Verdict.LOST && truth.lost().isEmpty())) {
      return FALSE_LOSS;
    }
    if (!truth.repeated().containsAll(claim.duplicated())
        || (claim.verdict() == Verdict.DUPLICATED && truth.repeated().isEmpty())) {
      return FALSE_DUPLICATE;
    }
    if ((claim.verdict() == Verdict.STUCK || !claim.stuck().isEmpty())
        && (!subject.mayStick() || truth.due().isEmpty())) {
      return FALSE_STUCK;
    }
    return isDecided(claim) ? RIGHT : INCONCLUSIVE;
  }

  private static boolean isFalsePass(Truth truth, Claim claim) {
    boolean missing = !truth.lost().isEmpty() || !truth.due().isEmpty();
    boolean repeats = !truth.repeated().isEmpty();
    return (missing && claim.passesNoLoss())
        || (repeats && claim.passesNoDuplicates())
        || (missing && claim.verdict() == Verdict.DUPLICATED)
        || ((missing || repeats) && claim.verdict() == Verdict.CLEAN)
        || truth.lost().stream()
            .anyMatch(id -> !claim.lost().contains(id) && !claim.uncertain().contains(id));
  }

  /** A good verdict whose assertion fails on some doubt has decided nothing. */
  private static boolean isDecided(Claim claim) {
    return switch (claim.verdict()) {
      case LOST, STUCK -> true;
      case DUPLICATED -> claim.passesNoLoss();
      case CLEAN -> claim.passesNoLoss() && claim.passesNoDuplicates();
      default -> false;
    };
  }
}
