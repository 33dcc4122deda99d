package io.offsetlab.e2e;

import static io.offsetlab.e2e.LabPage.IN_FRONT;
import static io.offsetlab.e2e.LabPage.LONG;
import static io.offsetlab.e2e.LabPage.SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A newcomer's first visit, in Chromium. The screenshots go to target/screenshots. */
class BrowserIT {
  private static final String NOTEBOOK = "notebooks/01-auto-commit-crash.ipynb";
  private static final Pattern LOCAL_LINK = Pattern.compile("\\]\\((?!https?:)([^)#]+)");

  /** JupyterLab gives a local link this address once it is ready to be clicked. */
  private static final String LINKS = IN_FRONT + ".jp-RenderedMarkdown a[href*='/files/']";

  @TempDir Path folder;
  private LabPage lab;
  private Page page;

  /**
   * On a copy without outputs, so that whatever appears is from this run and no checked-in file
   * changes.
   */
  private void visit(boolean kernels, Consumer<Jupyter> reader) throws IOException {
    Shell.run(Shell.CHECKOUT, "./lab", "blank", "--out", folder.resolve("notebooks").toString())
        .succeeded();
    String linked = Shell.run(Shell.CHECKOUT, "git", "ls-files", ":!notebooks").succeeded();
    for (String file : linked.lines().toList()) {
      Folders.create(folder.resolve(file).getParent());
      Files.copy(Shell.CHECKOUT.resolve(file), folder.resolve(file));
    }
    try (LabPage opened = new LabPage(folder, kernels)) {
      lab = opened;
      page = lab.page;
      assertThat(lab.jupyter.request("GET", "/api/contents", "").statusCode())
          .as("without the token")
          .isEqualTo(403);
      page.navigate(lab.jupyter.origin + "/?token=" + lab.jupyter.token);
      lab.awaitDocument(folder.resolve(NOTEBOOK));
      reader.accept(lab.jupyter);
    }
  }

  @Test
  @Tag("soak")
  void runAllEditStopAndRestart() throws IOException {
    visit(
        true,
        jupyter -> {
          lab.awaitKernel("Idle");
          lab.screenshot("1-opened");
          runAllAndWatchTheChartGrow();
          editALoopAndRerun();
          stopARun(jupyter);
          restartInMidRun(jupyter);
        });
  }

  @Test
  void linesWrapJavaComesFirstAndEveryLinkOpens() throws IOException {
    visit(
        false,
        jupyter -> {
          assertThat(lab.cell("import").locator(".cm-lineWrapping").count()).isOne();
          List<Path> notebooks =
              Folders.list(folder.resolve("notebooks")).stream()
                  .filter(file -> file.toString().endsWith(".ipynb"))
                  .toList();
          notebooks.forEach(BrowserIT::keepOnlyCellsWithLinks);
          notebooks.forEach(this::followEveryLink);
          page.locator(LINKS).getByText("All notebooks").click();
          page.locator(LINKS).getByText("Glossary").first().click();
          lab.awaitDocument(folder.resolve("docs/glossary.md"));
          lab.screenshot("7-manual");
          lab.menu("File", "New Launcher");
          assertThat(page.locator(".jp-LauncherCard:visible").first().textContent())
              .contains("Java");
        });
  }

  /** Drawing the others would take most of the test's time. */
  private static void keepOnlyCellsWithLinks(Path file) {
    JsonObject notebook = JsonParser.parseString(Folders.readIfPresent(file)).getAsJsonObject();
    notebook.getAsJsonArray("cells").asList().removeIf(cell -> !cell.toString().contains("]("));
    Folders.write(file, notebook.toString());
  }

  private void followEveryLink(Path notebook) {
    List<MatchResult> written =
        LOCAL_LINK.matcher(Folders.readIfPresent(notebook)).results().toList();
    open(notebook);
    Locator links = page.locator(LINKS);
    Await.value("the links of " + notebook, SHORT, links::count, count -> count == written.size());
    for (int i = 0; i < written.size(); i++) {
      links.nth(i).click();
      lab.awaitDocument(notebook.resolveSibling(written.get(i).group(1)).normalize());
      open(notebook);
    }
  }

  private void open(Path notebook) {
    page.locator(".jp-DirListing-itemText").getByText(notebook.getFileName().toString()).dblclick();
    lab.awaitDocument(notebook);
  }

  private void runAllAndWatchTheChartGrow() {
    lab.menu("Run", "Run All Cells");
    lab.cell("lab.close()").scrollIntoViewIfNeeded();
    Await.value(
        "a banner, far from the running cell",
        LONG,
        () -> banner().allTextContents().toString(),
        text -> text.matches(".*Running for [1-9]\\d* s: synchronous loop: .*"));
    lab.screenshot("2-banner");
    banner().dispatchEvent("click");
    Locator cell = lab.cell("Run inLoop =");
    Set<String> frames = new HashSet<>();
    Await.until(
        "three different charts while the cell runs",
        LONG,
        () -> {
          cell.scrollIntoViewIfNeeded();
          cell.locator("img").all().stream()
              .limit(1)
              .forEach(image -> frames.add(image.getAttribute("src")));
          page.waitForTimeout(300);
          return frames.size() >= 3;
        });
    assertThat(cell.locator(".jp-InputPrompt").textContent()).contains("*");
    lab.screenshot("2-growing");
    lab.awaitOutput("Run inLoop =", "synchronous loop: DUPLICATED.");
    lab.screenshot("3-verdict");
    lab.awaitOutput("Integer answer", "Not answered yet");
    lab.awaitKernel("Idle");
    assertThat(page.locator("[data-mime-type='application/vnd.jupyter.stderr']").allTextContents())
        .as("errors and warnings")
        .isEmpty();
    assertThat(banner().count()).isZero();
    page.keyboard().press("Control+s");
    String saved =
        Await.value(
            "the saved notebook",
            SHORT,
            () -> Folders.readIfPresent(folder.resolve(NOTEBOOK)),
            text -> text.contains("Not answered yet"));
    assertThat(saved).doesNotContain("offsetlab-running");
  }

  private Locator banner() {
    return page.locator(".offsetlab-banner:visible");
  }

  private void editALoopAndRerun() {
    Locator cell = lab.cell("my experiment");
    cell.locator(".cm-line", new Locator.LocatorOptions().setHasText("worker.submit")).click();
    page.keyboard().press("End");
    page.keyboard().press("Shift+Home");
    page.keyboard()
        .insertText(
            "work.process(record); if (record.offset() == 3) System.out.println(\"my \" +"
                + " \"edit\");");
    page.keyboard().press("Control+Enter");
    lab.awaitOutput("my experiment", "[process 1] my edit");
    lab.awaitOutput("my experiment", "my experiment: DUPLICATED.");
    lab.screenshot("4-edited");
  }

  private void startTheLongRun() {
    lab.cell("Run inLoop =").locator(".cm-line").first().click();
    page.keyboard().press("Control+Enter");
    lab.awaitKernel("Busy");
    Await.until(
        "the run to be under way",
        LONG,
        () ->
            lab.cell("Run inLoop =").locator("img").count() == 1
                && !lab.output("Run inLoop =").contains("DUPLICATED"));
  }

  private void stopARun(Jupyter jupyter) {
    startTheLongRun();
    List<ProcessHandle> loops =
        jupyter
            .process
            .descendants()
            .filter(
                process ->
                    Folders.readIfPresent(Path.of("/proc/" + process.pid() + "/cmdline"))
                        .contains("ChildMain"))
            .toList();
    page.locator("[data-command='notebook:interrupt-kernel']").first().click();
    long pressed = System.nanoTime();
    Await.until(
        "the loop's JVM to end",
        Duration.ofSeconds(3),
        () -> !loops.stream().allMatch(Shell::isRunning));
    System.out.println("The stop button took " + (System.nanoTime() - pressed) / 1_000_000 + " ms");
    lab.awaitOutput("Run inLoop =", "Stopped in cell");
    Await.until("the banner to go", SHORT, () -> banner().count() == 0);
    lab.screenshot("5-stopped");
    lab.cell("Run inLoop =").locator(".cm-line").first().click();
    page.keyboard().press("Control+Enter");
    lab.awaitOutput("Run inLoop =", "synchronous loop: DUPLICATED.");
    lab.awaitKernel("Idle");
  }

  private void restartInMidRun(Jupyter jupyter) {
    startTheLongRun();
    List<ProcessHandle> jvms = jupyter.process.descendants().toList();
    assertThat(jvms).as("the kernel, its brokers and children").hasSizeGreaterThanOrEqualTo(6);
    page.locator("[data-command='notebook:restart-kernel']").first().click();
    page.locator(".jp-Dialog .jp-mod-accept").click();
    Await.value(
        "the old JVMs to end",
        Duration.ofSeconds(10),
        () -> jvms.stream().filter(Shell::isRunning).toList(),
        List::isEmpty);
    lab.awaitKernel("Idle");
    Await.until("the banner to go", SHORT, () -> banner().count() == 0);
    lab.screenshot("6-restarted");
  }
}
