package io.offsetlab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LessonTest {
  private static String printedBy(Runnable action) {
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }

  @Test
  void aClaimThatDoesNotHoldFails() {
    assertThatThrownBy(() -> Lesson.check("committed", OptionalLong.of(20), 30))
        .hasMessageContaining("the text says 30, but this run measured 20");
    assertThatThrownBy(() -> Lesson.check("it is quick", false)).isInstanceOf(AssertionError.class);
  }

  @Test
  void anExerciseNeverFailsAndNeverGivesItsAnswerAway() {
    assertThat(printedBy(() -> Lesson.exercise(null, () -> 1 / Integer.parseInt("0"), "hint")))
        .startsWith("Not answered");
    assertThat(printedBy(() -> Lesson.exercise(3, () -> 47L, "count again")))
        .contains("count again")
        .doesNotContain("47");
    assertThat(printedBy(() -> Lesson.exercise(47, () -> 47L, "count again"))).contains("Right");
  }
}
