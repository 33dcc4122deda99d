package io.offsetlab.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.history.Ending;
import io.offsetlab.internal.history.Event.Fired;
import io.offsetlab.internal.history.Event.Offsets;
import io.offsetlab.internal.history.PartitionOffsets;
import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.FaultSpec.Trigger;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.verdict.Story;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class TablesTest {
  @ParameterizedTest
  @CsvSource({
    "STALL, KILL, 8, 5",
    "STEP, TERMINATE, 8, 5",
    "MEMBER_JOINS, EXCEPTION, 8, 5",
    "EXCEPTION, KILL, 4, 0",
    "MEMBER_JOINS, STALL, 4, 0"
  })
  void theCountsAreThoseAtTheFaultThatInterruptsTheWork(
      Action afterFour, Action afterEight, long processed, String committed) {
    Story story = new Story(1, 20, fault(afterFour, 4), fault(afterEight, 8)).fetch(0, 20);
    fire(story.process(0, 0, 4), 0, 0);
    fire(story.process(0, 4, 8).commit(0, 5), 1, 5);
    Table table =
        Tables.sideBySide(
            StringColumn.create("run", "one"), List.of(Result.of(story.end(Ending.QUIET))));
    assertThat(table.longColumn("processed at fault").get(0)).isEqualTo(processed);
    assertThat(table.stringColumn("committed at fault").get(0)).isEqualTo(committed);
  }

  @Test
  void noTimeIsMinusZero() {
    assertThat(Tables.seconds(DoubleStream.of(-0.002, -0.5, 2)).print())
        .contains("0.00", "-0.50", "2.00")
        .doesNotContain("-0.00");
  }

  private static PlannedFault fault(Action action, int records) {
    return PlannedFault.of(FaultSpec.of(action).when(Trigger.AFTER_RECORDS, records));
  }

  private static void fire(Story story, int fault, long committed) {
    var offsets = new PartitionOffsets(Story.READING.partition(0), 0, 20, committed);
    story.add(at -> new Fired(at, 1, fault)).add(at -> new Offsets(at, 1, List.of(offsets)));
  }
}
