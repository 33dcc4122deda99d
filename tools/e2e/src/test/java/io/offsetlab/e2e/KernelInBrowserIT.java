package io.offsetlab.e2e;

import static io.offsetlab.e2e.LabPage.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import io.offsetlab.internal.support.Await;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reader's mistakes, stop button and Shift-Tab, in Chromium. */
class KernelInBrowserIT {
  private static final String IMPORTS =
      "import io.offsetlab.*;\nimport static io.offsetlab.Lesson.*;\nimport java.time.Duration;";
  private static final String LOOP =
      """
      ConsumerLoop commitsFirst = (consumer, work) -> {
          consumer.subscribe(List.of(work.topic()));
          while (work.running()) {
              var batch = consumer.poll(Duration.ofMillis(100));
              consumer.commitSync();
              batch.forEach(work::process);
          }
      };\
      """;

  /** The WCAG contrast of each piece of an error's text with what is painted behind it. */
  private static final String LOWEST_CONTRAST =
      """
      error => {
        const canvas = document.createElement("canvas").getContext("2d");
        const luminance = colours => {
          for (const colour of ["white", ...colours]) {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
          }
          const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => (v / 255) ** 2.2);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        return Math.min(...[...error.querySelectorAll("pre, pre *")].map(piece => {
          const behind = [];
          for (let e = piece; e; e = e.parentElement) behind.unshift(getComputedStyle(e).backgroundColor);
          const ratio = luminance([getComputedStyle(piece).color]) / luminance(behind);
          return Math.max(ratio, 1 / ratio);
        }));
      }\
      """;

  @TempDir static Path folder;
  private static LabPage lab;

  @BeforeAll
  static void start() {
    lab = new LabPage(folder, true);
  }

  @AfterAll
  static void stop() {
    if (lab != null) {
      lab.close();
    }
  }

  private static void open(String name, String... cells) {
    Path file = Jupyter.writeNotebook(folder.resolve(name + ".ipynb"), cells);
    lab.page.navigate(
        "%s/lab/workspaces/%s/tree/%s.ipynb?token=%s"
            .formatted(lab.jupyter.origin, name, name, lab.jupyter.token));
    lab.awaitDocument(file);
    lab.awaitKernel("Idle");
  }

  private static void type(String oldCode, String newCode) {
    lab.cell(oldCode).locator(".cm-line").first().click();
    lab.page.keyboard().press("Control+a");
    lab.page.keyboard().insertText(newCode);
  }

  private static void run(String code) {
    lab.cell(code).locator(".cm-line").first().click();
    lab.page.keyboard().press("Control+Enter");
  }

  private static void pressStop() {
    lab.page.locator("[data-command='notebook:interrupt-kernel']").first().click();
  }

  /** A later cell is answered only after all that were queued before it. */
  private static void assertQueuedCellWasDropped(int round) {
    type("System.out.print(\"ran ", "System.out.print(\"ran \" + ran + \" in " + round + "\");");
    run("System.out.print(\"ran ");
    lab.awaitOutput("System.out.print(\"ran ", "ran 0 in " + round);
    assertThat(lab.cell("ran++").locator(".jp-InputPrompt").textContent()).isEqualTo("[ ]:");
  }

  @Test
  void anErrorOrStopDropsTheQueuedCellsAndAnErrorShowsItsLineInBothThemes() {
    open(
        "errors",
        "int ran = 0;",
        "int zero = 0;\n\nint share = 10 / zero;",
        "ran++;",
        "System.out.print(\"ran \");");
    lab.menu("Run", "Run All Cells");
    lab.awaitOutput("int zero", "at cell [2], line 3: int share = 10 / zero;");
    assertThat(lab.output("int zero")).doesNotContain("JShell");
    assertQueuedCellWasDropped(1);

    type("int zero", "System.out.println(\"zero\" + \"ing\");\nThread.sleep(600_000);");
    lab.menu("Run", "Run All Cells");
    lab.awaitOutput("Thread.sleep", "zeroing");
    pressStop();
    lab.awaitOutput("Thread.sleep", "line 2: Thread.sleep(600_000);");
    assertQueuedCellWasDropped(2);

    type("Thread.sleep", "void count() {\n  if (ran > 0) {\n    ran--;\n}\nint after;");
    run("void count");
    lab.awaitOutput("void count", "line 2: this '{' is never closed");

    type("void count", "int limit = 3;\nint twice = 2 * limt;");
    run("int limit");
    lab.awaitOutput("int limit", "line 2: cannot find symbol: variable limt");
    for (String theme : List.of("Light", "Dark")) {
      lab.menu("Settings", "Theme");
      lab.page.getByText("JupyterLab " + theme).first().click();
      lab.page.waitForFunction("name => document.body.dataset.jpThemeName.endsWith(name)", theme);
      lab.page.locator("#jupyterlab-splash").waitFor(LabPage.GONE);
      Locator error = lab.cell("int limit").locator(".jp-OutputArea-output");
      assertThat(((Number) error.evaluate(LOWEST_CONTRAST)).doubleValue())
          .as(theme)
          .isBetween(4.5, 21.0);
      lab.screenshot("kernel-error-" + theme);
    }
  }

  @Test
  void kafkaShowsItsStartAStoppedSearchItsLossAndABrokenLoopIsNeverRun() {
    open(
        "search",
        IMPORTS,
        "Lab lab = Lab.shared();",
        LOOP,
        """
        Experiment base = lab.experiment("mine").records(10).parallelism(1)
            .consumerConfig("enable.auto.commit", false).consumer(commitsFirst);\
        """,
        "Exploration found = base.explore(Duration.ofMinutes(10));\nfound",
        "check(\"the search found a loss\", !found.failures().isEmpty());");
    lab.menu("Run", "Run All Cells");
    lab.awaitOutput("Lab lab", "Kafka: starting");
    lab.screenshot("kernel-starting");
    lab.awaitOutput("Lab lab", "Kafka: 1 broker ready");
    Await.value(
        "a first loss",
        LONG,
        () -> lab.output("Exploration found"),
        text -> text.matches("(?s).* [1-9]\\d* failed.*"));
    pressStop();
    lab.awaitOutput("Exploration found", "Stopped in cell [5]");
    assertThat(lab.output("Exploration found"))
        .contains("mine: stopped; ", "It commits records before it has processed them");
    assertThat(lab.cell("Exploration found").locator("img").count()).isOne();
    lab.screenshot("kernel-stopped-search");
    run("the search found a loss");
    lab.awaitOutput("the search found a loss", "✓ the search found a loss");

    type("ConsumerLoop commitsFirst", LOOP.replace("commitSync();", "commitSync()"));
    run("ConsumerLoop commitsFirst");
    lab.awaitOutput("ConsumerLoop commitsFirst", "cell [7], line 5: ';' expected");
    for (String later : List.of("the search found a loss", "Exploration found")) {
      run(later);
      lab.awaitOutput(later, "That was cell [7]");
      assertThat(lab.output(later)).contains("`commitsFirst`").doesNotContain("✓", "mine");
    }
    lab.screenshot("kernel-broken-loop");
  }

  @Test
  void shiftTabShowsEveryOverloadWithItsText() {
    open("help", IMPORTS + "\nExperiment base = null;\nRun run = null;\n\"ready\" + 1", "// ask");
    run("import io");
    lab.awaitOutput("import io", "ready1");
    assertThat(help("base.members(", 0)).contains("members(int count)", "So many processes");
    assertThat(help("run.lost()", 0)).contains("Records Run.lost()", "Neither processed");
    assertThat(help("run.lost()", 1)).contains("Records Run.lost()", "Neither processed");
    assertThat(help("base", 0)).contains("Experiment base", "The description of a run.");
    assertThat(help("Run.verdict", 0)).contains("Verdict Run.verdict()", "in one word");
    assertThat(help("ConsumerLoop l = (c, work) -> c.poll(null).forEach(work::process);", 4))
        .contains("Work.process(ConsumerRecord<?,?> record)");
    assertThat(help("Comparison.of", 0))
        .contains("of(Run... runs)", "of(List<Run> runs)", "side by side");
    assertThat(help("base.explore(", 0))
        .contains("explore()", "explore(Duration budget)", "As explore(), but it")
        .doesNotContain("{@");
    lab.screenshot("kernel-help");
  }

  private static String help(String code, int stepsBack) {
    Locator tooltip = lab.page.locator(".jp-Tooltip");
    type("// ask", "// ask\n" + code);
    tooltip.waitFor(LabPage.GONE);
    for (int i = 0; i < stepsBack; i++) {
      lab.page.keyboard().press("ArrowLeft");
    }
    lab.page.keyboard().press("Shift+Tab");
    return Await.value("help on " + code, LONG, tooltip::innerText, text -> !text.isBlank());
  }
}
