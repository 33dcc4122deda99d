package io.offsetlab.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.Verdict;
import io.offsetlab.oracle.Case.Settings;
import io.offsetlab.oracle.Case.Ticker;
import io.offsetlab.oracle.Mishap.Action;
import io.offsetlab.oracle.Mishap.Trigger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle can fail: each kind of wrong claim about a partition of three records is flagged. */
class OutcomeTest {
  private static final Settings SETTINGS = new Settings(3, 1, 1, 3, true, 1, 1, 0, 0, Ticker.NONE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # design   | halt      | effects | commit | verdict   | lost | twice | uncertain | passes | outcome
          SYNC_AFTER |           | 0 1 2   | 3 | CLEAN        |     |     |   | loss twice | RIGHT
          SYNC_AFTER | AT_OFFSET | 0 0 1 2 | 3 | DUPLICATED   |     | 0   |   | loss       | RIGHT
          SYNC_FIRST | AT_OFFSET | 0       | 3 | LOST         | 1 2 |     |   | twice      | RIGHT
          SYNC_FIRST | AT_OFFSET | 0       | 3 | LOST         | 2   |     | 1 |            | RIGHT
          SYNC_AFTER | POISON    | 0       | 0 | STUCK        |     |     |   | twice      | RIGHT
          SYNC_FIRST | AT_OFFSET | 0       | 3 | CLEAN        |     |     |   | loss twice | FALSE_PASS
          SYNC_FIRST | AT_OFFSET | 0       | 3 | LOST         | 1 2 |     |   | loss       | FALSE_PASS
          SYNC_FIRST | AT_OFFSET | 0       | 3 | LOST         | 2   |     |   |            | FALSE_PASS
          SYNC_AFTER | POISON    | 0       | 0 | INCONCLUSIVE |     |     |   | loss       | FALSE_PASS
          SYNC_AFTER | AT_OFFSET | 0 0 1 2 | 3 | INCONCLUSIVE |     |     |   | twice      | FALSE_PASS
          SYNC_AFTER | AT_OFFSET | 0 0 1 2 | 3 | CLEAN        |     |     |   |            | FALSE_PASS
          SYNC_FIRST | AT_OFFSET | 0 1     | 3 | LOST         | 1 2 |     |   |            | FALSE_LOSS
          SYNC_FIRST | AT_OFFSET | 0       | 2 | LOST         | 1 2 |     |   |            | FALSE_LOSS
          POOL_FIRST |           | 0       | 3 | LOST         | 1 2 |     |   |            | FALSE_LOSS
          DROPS_ONE  |           | 1       | 3 | LOST         | 0 2 |     |   |            | FALSE_LOSS
          SYNC_AFTER | AT_OFFSET | 0 0 1 2 | 3 | DUPLICATED   |     | 0 1 |   | loss       | FALSE_DUPLICATE
          SYNC_AFTER | AT_OFFSET | 0       | 0 | STUCK        |     |     |   |            | FALSE_STUCK
          SYNC_FIRST | POISON    | 0       | 0 | STUCK        |     |     |   |            | FALSE_STUCK
          SYNC_AFTER | AT_OFFSET | 0 0 1 2 | 3 | INCONCLUSIVE |     |     |   | loss       | INCONCLUSIVE
          SYNC_FIRST | AT_OFFSET | 0 1     | 3 | INCONCLUSIVE |     |     | 2 |            | INCONCLUSIVE
          SYNC_AFTER |           | 0 1 2   | 3 | CLEAN        |     |     |   | loss       | INCONCLUSIVE
          """)
  void aClaimIsHeldAgainstTheTruth(
      Design design,
      Trigger halt,
      String effects,
      long committed,
      Verdict verdict,
      String lost,
      String duplicated,
      String uncertain,
      String passes,
      Outcome expected) {
    List<Mishap> faults = halt == null ? List.of() : List.of(new Mishap(Action.HALT, halt, 1, 0));
    Truth truth = Truth.of(ids(effects), Map.of(0, committed), Map.of(0, 3L));
    Claim claim =
        new Claim(
            verdict,
            Set.copyOf(ids(lost)),
            Set.copyOf(ids(duplicated)),
            verdict == Verdict.STUCK ? truth.due() : Set.of(),
            Set.copyOf(ids(uncertain)),
            words(passes).contains("loss"),
            words(passes).contains("twice"));

    assertThat(Outcome.of(new Case(0, design, SETTINGS, faults), truth, claim)).isEqualTo(expected);
  }

  private static List<Id> ids(String offsets) {
    return words(offsets).stream().map(offset -> new Id(0, Long.parseLong(offset))).toList();
  }

  private static List<String> words(String text) {
    return text == null ? List.of() : Arrays.asList(text.split(" "));
  }
}
