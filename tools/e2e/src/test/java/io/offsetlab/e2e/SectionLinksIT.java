package io.offsetlab.e2e;

import static io.offsetlab.e2e.LabPage.IN_FRONT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A link to a section opens at that section. GitHub names a heading in lower case and JupyterLab
 * keeps its capitals, so each linked heading has an anchor with GitHub's name before it.
 */
class SectionLinksIT {
  private static final Pattern LINK = Pattern.compile("\\]\\(([\\w./-]*)#([^)]+)\\)");

  /** True if the heading is at the top of the page, or as near as the page's end allows. */
  private static final String IS_SCROLLED_TO =
      """
      heading => {
        const page = heading.closest('.jp-RenderedMarkdown');
        let view = page;
        while (view && view.scrollTop === 0) view = view.parentElement;
        if (!view) return false;
        const below = heading.getBoundingClientRect().top - view.getBoundingClientRect().top;
        const atEnd = view.scrollTop + view.clientHeight >= view.scrollHeight - 2;
        return below >= -2 && below < (atEnd ? view.clientHeight : 60);
      }
      """;

  @TempDir Path folder;

  private record Link(Path from, Path to, String section) {
    String anchor() {
      return "<a id=\"" + section + "\"></a>";
    }
  }

  private static List<Path> pages() {
    return Stream.of(".", "docs", "notebooks")
        .flatMap(name -> Folders.list(Shell.CHECKOUT.resolve(name)).stream())
        .filter(file -> file.toString().endsWith(".md") || file.toString().endsWith(".ipynb"))
        .map(Path::normalize)
        .toList();
  }

  private static Stream<Link> links(Path page) {
    return LINK.matcher(Folders.readIfPresent(page))
        .results()
        .map(
            link ->
                new Link(
                    page,
                    link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)).normalize(),
                    link.group(2)));
  }

  @Test
  void everyLinkedHeadingHasItsAnchor() {
    List<Link> links = pages().stream().flatMap(SectionLinksIT::links).toList();
    assertThat(links).isNotEmpty();
    for (Link link : links) {
      String heading = "\n\n#+ " + link.section().replace("-", "[ -]") + "\n";
      String text = Folders.readIfPresent(link.to()).toLowerCase(Locale.ROOT);
      assertThat(Pattern.compile(Pattern.quote(link.anchor()) + heading).matcher(text).find())
          .withFailMessage(
              "%s links to a section of %s. Put %s and an empty line before its heading.",
              link.from(), link.to(), link.anchor())
          .isTrue();
    }
  }

  /** JupyterLab looks for the anchor of such a link in every open tab, and takes the first. */
  @Test
  void aLinkWithinAPageHasAnAnchorThatNoOtherPageHas() {
    pages().stream()
        .flatMap(SectionLinksIT::links)
        .filter(link -> link.from().equals(link.to()))
        .forEach(
            link ->
                assertThat(pages())
                    .filteredOn(page -> Folders.readIfPresent(page).contains(link.anchor()))
                    .as("the pages with %s", link.anchor())
                    .containsExactly(link.from()));
  }

  @Test
  void jupyterLabScrollsToTheSection() {
    copyPages();
    try (LabPage lab = new LabPage(folder, false)) {
      Jupyter jupyter = lab.jupyter;
      Page page = lab.page;
      page.setViewportSize(1300, 700);
      page.setDefaultTimeout(Duration.ofMinutes(2).toMillis());
      page.navigate(jupyter.origin + "/lab/tree/notebooks/links.ipynb?token=" + jupyter.token);
      // From a notebook, from page to page, and to a page that is already open.
      follow(page, "exploring.md#limits", "Limits");
      follow(page, "verdicts.md#limits", "Limits");
      follow(page, "subjects.md#flink", "Flink");
      follow(page, "verdicts.md#when-a-run-ends", "When a run ends");
      follow(page, "#what-a-run-starts-from", "What a run starts from");
      page.locator(".lm-TabBar-tabLabel").getByText("links.ipynb").click();
      follow(page, "README.md#the-notebooks", "The notebooks");
    }
  }

  private void copyPages() {
    for (Path page : pages().stream().filter(file -> file.toString().endsWith(".md")).toList()) {
      Path copy = folder.resolve(Shell.CHECKOUT.relativize(page));
      Folders.create(copy.getParent());
      Folders.write(copy, Folders.readIfPresent(page));
    }
    String links = "[one](../docs/exploring.md#limits) [two](../README.md#the-notebooks)";
    Map<String, Object> cell =
        Map.of("cell_type", "markdown", "metadata", Map.of(), "source", links);
    Folders.write(
        Folders.create(folder.resolve("notebooks")).resolve("links.ipynb"),
        new Gson()
            .toJson(
                Map.of(
                    "cells",
                    List.of(cell),
                    "metadata",
                    Map.of(),
                    "nbformat",
                    4,
                    "nbformat_minor",
                    4)));
  }

  private static void follow(Page page, String link, String heading) {
    String file = link.substring(0, link.indexOf('#'));
    // A link to a file is ready to be clicked once JupyterLab has given it a full address.
    String address =
        file.isEmpty()
            ? "[href='%s']".formatted(link)
            : "[href*='/files/'][href*='%s'][href$='%s']"
                .formatted(file, link.substring(file.length()));
    page.locator(IN_FRONT + "a:not(.jp-InternalAnchorLink)" + address).first().click();
    if (!file.isEmpty()) {
      page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current").getByText(file).waitFor();
    }
    Locator target =
        page.locator(IN_FRONT + ":is(h2, h3)[data-jupyter-id='" + heading.replace(' ', '-') + "']");
    Await.until(
        link + " to open at its section",
        Duration.ofSeconds(20),
        () -> target.evaluate(IS_SCROLLED_TO).equals(true));
  }
}
