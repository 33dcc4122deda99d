package io.offsetlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The checked-in notebooks read well untrusted, as on GitHub. */
class SavedNotebooksTest {
  private static final Path CHECKOUT = Path.of("../..");

  static List<Path> notebooks() {
    return Selection.parse(CHECKOUT, List.of(), "unused").notebooks();
  }

  @ParameterizedTest
  @MethodSource("notebooks")
  void isWholeCleanAndSmall(Path file) throws IOException {
    Notebook notebook = Notebook.read(file);
    List<JsonObject> cells = notebook.codeCells();
    assertThat(cells.stream().map(cell -> cell.get("execution_count").getAsInt()))
        .as("one run from top to bottom")
        .containsExactlyElementsOf(IntStream.rangeClosed(1, cells.size()).boxed().toList());
    assertThat(Notebook.text(cells.get(0).get("source")).lines())
        .allMatch(line -> line.startsWith("import "));
    assertThat(Notebook.text(cells.get(cells.size() - 1).get("source"))).startsWith("lab.close();");
    assertThat(cells.stream().flatMap(cell -> Notebook.text(cell.get("source")).lines()))
        .as("lines that fit a laptop's window")
        .allMatch(line -> line.length() <= 100);
    assertThat(notebook.failure()).isEmpty();
    assertThat(notebook.verdicts()).isNotEmpty();
    assertThat(Files.size(file)).isLessThan(500_000);
    // A player brings a script, and holds the chart for readers whose scripts do not run.
    String text =
        Files.readString(file)
            .replaceAll("\"image/png\": \"[^\"]*\"|(?s)<offsetlab-player.*?</script>", "PNG");
    assertThat(text)
        .contains("PNG", "[All notebooks]")
        .doesNotContain("\"stderr\"", "WARN", "SLF4J", "<script", "<style", "svg")
        .doesNotContainPattern("[\" ]/(home|root|tmp|work|Users|var)/");
  }

  @ParameterizedTest
  @MethodSource("notebooks")
  void hasAnExerciseWhoseAnswersFailUnlessTheyGetTheirReplies(Path file) {
    Notebook notebook = Notebook.read(file);
    Exercise.addAnswers(notebook.cells());
    assertThat(notebook.cells()).hasSize(Notebook.read(file).cells().size() + 2);
    assertThat(Exercise.removeAnswers(notebook.cells()).orElseThrow()).contains("Not answered yet");
    assertThat(notebook).hasToString(Notebook.read(file).toString());
  }

  /** A reader who fixes a loop leaves its exploration with no failures. Only a check may object. */
  @ParameterizedTest
  @MethodSource("notebooks")
  void noCellNeedsAFailureToShow(Path file) {
    assertThat(Notebook.read(file).codeCells())
        .map(cell -> Notebook.text(cell.get("source")))
        .filteredOn(source -> !source.contains("check("))
        .noneMatch(source -> source.contains("failures().get"));
  }

  @Test
  void aBlankCopyKeepsTheCodeAndDropsTheOutputs(@TempDir Path folder) throws IOException {
    Notebook saved = Notebook.read(notebooks().get(1));
    saved.withoutOutputs().write(folder.resolve("copy.ipynb"));
    Notebook blank = Notebook.read(folder.resolve("copy.ipynb"));
    assertThat(blank.codeCells())
        .extracting(cell -> cell.get("source"))
        .isEqualTo(saved.codeCells().stream().map(cell -> cell.get("source")).toList());
    assertThat(blank.codeCells()).allMatch(cell -> cell.getAsJsonArray("outputs").isEmpty());
  }

  @Test
  void aNotebookIsFoundByNumberAndAWrongOneListsTheRest() {
    assertThat(Selection.parse(CHECKOUT, List.of("1", "01"), "out").notebooks())
        .singleElement()
        .asString()
        .endsWith("01-auto-commit-crash.ipynb");
    assertThatThrownBy(() -> Selection.parse(CHECKOUT, List.of("99"), "out"))
        .hasMessageContainingAll("no notebook 99", "01-auto-commit-crash");
    assertThatThrownBy(() -> Notebook.read(CHECKOUT.resolve("pom.xml")))
        .hasMessageContaining("is not a notebook");
  }
}
