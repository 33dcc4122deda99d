package io.offsetlab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.support.Await;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  private static void checkoutWith(Path folder, String script) throws IOException {
    Path lab = Files.writeString(folder.resolve("lab"), "#!/bin/sh\n" + script);
    assertThat(lab.toFile().setExecutable(true)).isTrue();
    System.setProperty("offsetlab.home", folder.toString());
  }

  @AfterEach
  void leaveTheCheckout() {
    System.clearProperty("offsetlab.home");
  }

  @Test
  void fetchPrintsTheProgressAndReturnsThePath(@TempDir Path folder) throws IOException {
    checkoutWith(folder, "echo building >&2; echo \"/my lab/$2.jar\"");
    assertThat(printedBy(() -> assertThat(Lesson.fetch("job")).hasToString("/my lab/job.jar")))
        .isEqualTo("building\n");
  }

  @Test
  void fetchFindsItsCheckoutAndSaysWhyItCannot(@TempDir Path elsewhere) {
    assertThatThrownBy(() -> Checkout.around(List.of(elsewhere)))
        .hasMessageContaining("needs a checkout");
    assertThat(
            printedBy(
                () ->
                    assertThatThrownBy(() -> Lesson.fetch("flink"))
                        .hasMessageContaining("Could not fetch flink")))
        .contains("nothing called \"flink\"", "flink-job");
  }

  @Test
  void anInterruptedFetchLeavesNoProcess(@TempDir Path folder) throws IOException {
    checkoutWith(folder, "sleep 587 & wait");
    FutureTask<Path> fetch = new FutureTask<>(() -> Lesson.fetch("clients"));
    Thread cell = new Thread(fetch);
    cell.start();
    ProcessHandle download =
        Await.value(
                "the download to start",
                Duration.ofSeconds(30),
                () ->
                    ProcessHandle.current()
                        .descendants()
                        .filter(each -> each.info().commandLine().orElse("").endsWith("sleep 587"))
                        .toList(),
                found -> !found.isEmpty())
            .get(0);
    cell.interrupt();
    assertThatThrownBy(fetch::get).hasMessageContaining("Stopped while fetching clients");
    Await.value(
        "the download to end",
        Duration.ofSeconds(30),
        () -> download.info().command().isEmpty(),
        ended -> ended);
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
