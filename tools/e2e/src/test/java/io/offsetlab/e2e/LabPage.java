package io.offsetlab.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.WaitForSelectorState;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The JupyterLab of ./lab on a folder, in Chromium. The screenshots go to target/screenshots. */
final class LabPage implements AutoCloseable {
  static final Duration LONG = Duration.ofMinutes(3);
  static final Duration SHORT = Duration.ofSeconds(30);
  static final String IN_FRONT = ".jp-Document:not(.lm-mod-hidden) ";
  static final Locator.WaitForOptions GONE =
      new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED);

  final Jupyter jupyter;
  final Page page;
  private final Path folder;
  private final Playwright playwright;

  LabPage(Path folder, boolean startsKernels) {
    this.folder = folder;
    Optional<Path> chromium = Shell.onPath("chromium");
    assumeTrue(chromium.isPresent(), "needs chromium on the PATH");
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    BrowserType.LaunchOptions options =
        new BrowserType.LaunchOptions()
            .setExecutablePath(chromium.get())
            .setArgs(List.of("--disable-gpu", "--disable-quic", "--disable-background-networking"));
    page =
        playwright
            .chromium()
            .launch(options)
            .newPage(new Browser.NewPageOptions().setViewportSize(1300, 1100));
    ProcessBuilder lab =
        new ProcessBuilder(
            Shell.CHECKOUT + "/lab",
            "--no-browser",
            "--LabApp.notebook_starts_kernel=" + startsKernels,
            "--port=" + Ports.free(),
            "--ServerApp.root_dir=" + folder);
    lab.environment().put("JUPYTERLAB_WORKSPACES_DIR", folder.resolve(".workspaces").toString());
    lab.environment().put("JUPYTERLAB_SETTINGS_DIR", folder.resolve(".settings").toString());
    jupyter = new Jupyter(lab, folder.resolve(".log"));
  }

  void awaitDocument(Path file) {
    String path = "/tree/" + folder.relativize(file);
    Await.value(
        "the tab of " + path,
        LONG,
        () -> page.evaluate("location.pathname").toString(),
        url -> url.endsWith(path));
    String content =
        file.toString().endsWith(".md") ? ".jp-MarkdownViewer h1" : ".jp-Cell, .jp-FileEditor";
    page.locator(IN_FRONT).locator(content).first().waitFor();
  }

  void menu(String name, String item) {
    page.locator(".lm-MenuBar-itemLabel")
        .getByText(name, new Locator.GetByTextOptions().setExact(true))
        .click();
    page.locator(".lm-Menu-itemLabel")
        .getByText(item, new Locator.GetByTextOptions().setExact(true))
        .click();
  }

  /** JupyterLab draws only the cells near the view, so this scrolls until the cell is there. */
  Locator cell(String code) {
    Locator cell =
        page.locator(".jp-CodeCell:visible", new Page.LocatorOptions().setHasText(code)).first();
    Await.until(
        "the cell with " + code,
        LONG,
        () -> {
          if (cell.count() == 0) {
            page.locator(".jp-WindowedPanel-outer")
                .evaluate(
                    "e => e.scrollTop = e.scrollTop + e.clientHeight >= e.scrollHeight - 5 ? 0 :"
                        + " e.scrollTop + 700");
            page.waitForTimeout(150);
          }
          return cell.count() > 0;
        });
    return cell;
  }

  String output(String code) {
    return String.join("", cell(code).locator(".jp-OutputArea").allTextContents());
  }

  void awaitOutput(String code, String text) {
    Await.value(
        "the output " + text,
        LONG,
        () -> {
          page.waitForTimeout(100);
          return output(code);
        },
        found -> found.contains(text));
    cell(code).locator(".jp-OutputArea").scrollIntoViewIfNeeded();
  }

  void awaitKernel(String state) {
    page.getByText("Java (offsetlab) | " + state)
        .waitFor(new Locator.WaitForOptions().setTimeout(LONG.toMillis()));
  }

  void screenshot(String name) {
    page.screenshot(
        new Page.ScreenshotOptions().setPath(Path.of("target/screenshots", name + ".png")));
  }

  @Override
  public void close() {
    try (jupyter) {
      playwright.close();
    }
  }
}
