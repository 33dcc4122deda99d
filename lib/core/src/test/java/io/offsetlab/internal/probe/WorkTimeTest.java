package io.offsetlab.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class WorkTimeTest {
  private Duration now = Duration.ZERO;
  private Duration lateness = Duration.ZERO;
  private final WorkTime work =
      new WorkTime(
          Duration.ofMillis(200),
          () -> now.toNanos(),
          time -> {
            now = now.plus(time).plus(lateness);
            return true;
          });

  private long millisFor(int records, int wokenLateBy) {
    Duration start = now;
    lateness = Duration.ofMillis(wokenLateBy);
    for (int i = 0; i < records; i++) {
      work.spend();
    }
    return now.minus(start).toMillis();
  }

  @Test
  void lateWakeUpsDoNotAddUp() {
    assertThat(millisFor(35, 30)).isEqualTo(7030);
  }

  @Test
  void aBatchDoesNotMakeUpForTheOneBefore() {
    millisFor(1, 150);
    work.startBatch();
    assertThat(millisFor(10, 0)).isEqualTo(2000);
  }

  @Test
  void aLongSuspensionShortensOneRecordOnly() {
    millisFor(1, 60_000);
    assertThat(millisFor(10, 0)).isEqualTo(1800);
  }
}
