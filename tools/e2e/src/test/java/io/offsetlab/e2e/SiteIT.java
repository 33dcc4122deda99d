package io.offsetlab.e2e;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.Route;
import io.offsetlab.internal.support.Folders;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ./lab site, read in Chromium at a phone's width. */
class SiteIT {
  /** Under a path, as on GitHub Pages. The test answers every request, so none leaves Chromium. */
  private static final String SITE = "http://localhost/offsetlab/";

  private static final String LAB = Shell.CHECKOUT + "/lab";

  @TempDir Path folder;
  private final List<String> problems = new ArrayList<>();

  @Test
  void aFolderThatItDidNotMakeIsRefused() {
    Folders.write(folder.resolve("index.html"), "mine");
    Shell.Outcome refused = Shell.run(folder, LAB, "site", "--out", ".");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.output()).contains("did not make it", "a new or empty folder");
    assertThat(Folders.list(folder))
        .singleElement()
        .satisfies(f -> assertThat(f).hasContent("mine"));
  }

  @Test
  void theWorkflowPassesActionlint() {
    assumeTrue(Shell.onPath("actionlint").isPresent(), "needs actionlint on the PATH");
    Shell.run(Shell.CHECKOUT, "actionlint", ".github/workflows/site.yml").succeeded();
  }

  @Test
  void everyPageIsLinkedWholeAndFoundBySearch() {
    Optional<Path> chromium = Shell.onPath("chromium");
    assumeTrue(chromium.isPresent(), "needs chromium on the PATH");
    buildOverAnEarlierSite();
    BrowserType.LaunchOptions options =
        new BrowserType.LaunchOptions()
            .setExecutablePath(chromium.get())
            .setArgs(List.of("--disable-gpu", "--disable-quic", "--disable-background-networking"));
    try (Playwright playwright =
            Playwright.create(
                new Playwright.CreateOptions()
                    .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        Browser browser = playwright.chromium().launch(options)) {
      Page page = browser.newPage(new Browser.NewPageOptions().setViewportSize(375, 700));
      page.route(url -> true, this::serve);
      page.onPageError(error -> problems.add(page.url() + " threw " + error));
      followEveryLink(page);
      page.navigate(SITE + "index.html");
      page.locator(".primary-toggle:visible").click();
      assertThat(strings(page, "dialog[open] .bd-docs-nav a", "href"))
          .as("the menu")
          .containsExactlyInAnyOrderElementsOf(expectedPages());
      page.keyboard().press("Escape");
      search(page);
    }
    assertThat(problems).isEmpty();
  }

  private void buildOverAnEarlierSite() {
    Path out = Folders.create(folder.resolve("my site"));
    Folders.write(out.resolve(".offsetlab-site"), "old.html");
    Folders.write(out.resolve("old.html"), "from the last build");
    Folders.write(out.resolve("CNAME"), "mine");
    Shell.run(folder, LAB, "site", "--out", "my site").succeeded();
    assertThat(out.resolve("old.html")).doesNotExist();
    assertThat(out.resolve("CNAME")).hasContent("mine");
  }

  private void serve(Route route) {
    String url = route.request().url();
    Path file = folder.resolve("my site").resolve(url.replace(SITE, "").replaceFirst("\\?.*", ""));
    if (url.startsWith(SITE) && Files.isRegularFile(file)) {
      route.fulfill(new Route.FulfillOptions().setPath(file));
    } else {
      problems.add(url + " is not in the site");
      route.fulfill(new Route.FulfillOptions().setStatus(404).setBody("missing"));
    }
  }

  private void followEveryLink(Page page) {
    Map<String, List<String>> ids = new HashMap<>();
    Set<String> links = new HashSet<>();
    Deque<String> unread = new ArrayDeque<>(List.of(SITE + "index.html"));
    while (!unread.isEmpty()) {
      String url = withoutAnchor(unread.pop());
      if (ids.containsKey(url)) {
        continue;
      }
      page.navigate(url);
      ids.put(url, strings(page, "[id]", "id"));
      if (page.evaluate("document.documentElement.scrollWidth > innerWidth").equals(true)) {
        problems.add(url + " scrolls sideways");
      }
      strings(page, "a[href]", "href").stream()
          .filter(link -> link.startsWith("http://localhost/") && links.add(link))
          .forEach(unread::add);
    }
    for (String link : links) {
      String anchor = URI.create(link).getFragment();
      if (anchor != null
          && !anchor.isEmpty()
          && Collections.frequency(requireNonNull(ids.get(withoutAnchor(link))), anchor) != 1) {
        problems.add(link + " does not have exactly one such anchor");
      }
    }
  }

  private static void search(Page page) {
    page.locator(".search-button__button:visible").first().click();
    page.locator("#pst-search-dialog input").fill("unclean election");
    page.keyboard().press("Enter");
    page.waitForURL(url -> url.contains("search.html"));
    page.locator("ul.search a[href*='08-replicas']").first().click();
    page.waitForURL(url -> url.contains("08-replicas"));
    assertThat(page.locator(".bd-article").textContent()).contains("unclean");
  }

  private static List<String> expectedPages() {
    return Stream.of("docs", "notebooks")
        .flatMap(name -> Folders.list(Shell.CHECKOUT.resolve(name)).stream())
        .map(file -> Shell.CHECKOUT.relativize(file).toString())
        .filter(name -> name.endsWith(".md") || name.endsWith(".ipynb"))
        .map(name -> SITE + name.replaceFirst("\\.\\w+$", ".html"))
        .toList();
  }

  private static String withoutAnchor(String link) {
    return link.replaceFirst("#.*", "");
  }

  private static List<String> strings(Page page, String selector, String property) {
    Object found = page.locator(selector).evaluateAll("(all, p) => all.map(e => e[p])", property);
    return ((List<?>) found).stream().map(String::valueOf).toList();
  }
}
