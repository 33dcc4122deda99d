package io.offsetlab.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.oracle.Design.Shape;
import io.offsetlab.oracle.Mishap.Action;
import io.offsetlab.oracle.Mishap.Trigger;
import java.util.List;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  @Test
  void aSeedAlwaysGivesTheSameCase() {
    for (long seed = -50; seed < 300; seed++) {
      assertThat(Generator.generate(seed)).isEqualTo(Generator.generate(seed));
    }
  }

  /** A change to the generator gives the seeds other cases, which must then be chosen again. */
  @Test
  void theShortSetHasEveryShapeFaultAndTrigger() {
    List<Case> cases = OracleIT.SHORT_SET.stream().map(Generator::generate).toList();
    List<Mishap> faults = cases.stream().flatMap(each -> each.faults().stream()).toList();

    assertThat(cases).extracting(each -> each.design().shape).contains(Shape.values());
    assertThat(cases).extracting(each -> each.settings().classic()).contains(true, false);
    assertThat(cases).extracting(each -> each.settings().members()).contains(1, 2, 3);
    assertThat(faults).extracting(Mishap::action).contains(Action.values());
    assertThat(faults).extracting(Mishap::trigger).contains(Trigger.values());
    assertThat(cases)
        .as("a record parked for longer than quietTime, with nothing to lose it")
        .anyMatch(
            each ->
                each.design() == Design.SCHEDULER_FIRST
                    && each.settings().delayMillis() > Case.QUIET_TIME.toMillis()
                    && each.mostLost() == 0);
  }
}
