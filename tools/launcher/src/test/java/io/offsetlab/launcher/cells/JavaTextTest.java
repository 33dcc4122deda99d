package io.offsetlab.launcher.cells;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JavaTextTest {
  @Test
  void definedNamesAreThoseOfTheOutermostStatements() {
    assertThat(
            JavaText.namesDefined(
                """
                import java.util.List;
                Map<String, List<Run>> byName = new HashMap<>();
                static final int[] sizes = {1};
                <T> List<T> twice(T one) {
                    int inner = 2;
                }
                record Pair<A>(A first) {}
                class Worker extends Thread {}
                var größe = 1;
                count = 3;
                check("a = b", count == 3);
                for (Run run : runs) total = 1;
                // int commented = 1;
                """))
        .containsExactly("byName", "sizes", "twice()", "Pair", "Worker", "größe", "count");
  }

  @Test
  void aPercentSignInTextIsNoMagic() {
    String cell =
        "%jars a/*.jar\n%jars b/*/c.jar\nvar s = \"\"\"\n%d items\"\"\";\nint odd = 5\n%2;";
    assertThat(Cell.of(1, null, cell, line -> "magic();").source())
        .isEqualTo("magic();\nmagic();\nvar s = \"\"\"\n%d items\"\"\";\nint odd = 5\n%2;");
  }

  @Test
  void aJavadocCommentIsRenderedAndItsCodeStaysText() {
    assertThat(
            JavadocHtml.of(
                "{@return a {@code List<T>}} See {@link Run#lost(int, int) the lost} and {@link"
                    + " #run()}: {@code if (a) { @b }}\n @throws LabException if so"))
        .isEqualTo(
            "Returns a <code>List&lt;T&gt;</code>. See the lost and <code>run()</code>: <code>if"
                + " (a) &#123; &#64;b &#125;</code>\n<p><b>throws</b> LabException if so");
  }
}
