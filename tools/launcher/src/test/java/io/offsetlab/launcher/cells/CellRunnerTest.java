package io.offsetlab.launcher.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Cells in a real JShell. */
class CellRunnerTest {
  private final JShell shell = JShell.builder().executionEngine("local").build();
  private boolean stopped;
  private final CellRunner runner = new CellRunner(shell, this::evaluate, () -> stopped);
  private int count;

  private Object evaluate(String statement) throws Exception {
    SnippetEvent event = shell.eval(statement).get(0);
    stopped = statement.contains("press stop");
    if (event.exception() != null) {
      throw event.exception();
    } else if (!event.status().isDefined()) {
      throw new IllegalStateException("It does not compile.");
    }
    return event.value();
  }

  @AfterEach
  void closeShell() {
    shell.close();
  }

  private Object run(String id, String source) throws CellError {
    stopped = false;
    return runner.run(new Cell(++count, id, source, source));
  }

  private String error(String id, String source) {
    return catchThrowableOfType(CellError.class, () -> run(id, source)).getMessage();
  }

  @Test
  void aCompilerErrorPointsAtItsPlace() {
    assertThat(error(null, "int a = 1; // \uD83D\uDE00\n\n// More.\nint b = a +\n  limt;"))
        .isEqualTo(
            """
            Error in cell [1], line 5: cannot find symbol: variable limt
               5 |   limt;
                     ^^^^\
            """);
  }

  @Test
  void aBracketWithNoPartnerIsFound() {
    assertThat(error(null, "void f() {\n  if (true) {\n    String s = \"}\";\n}\nint z;"))
        .contains("line 2: this '{' is never closed");
    assertThat(error(null, "int a;\nRunnable r = () -> {\n  a++;\n;"))
        .contains("line 2: this '{' is never closed");
    assertThat(error(null, "\"\".chars().forEach(c -> {\n  for (;;) {\n    a++;\n});"))
        .contains("line 2: this '{' is never closed");
    assertThat(error(null, "int b = (3));")).contains("this ')' was never opened");
    assertThat(error(null, "String c = (\"abc);")).contains("unclosed string literal");
    assertThat(error(null, "int d = 1 + // more")).contains("in the middle of a statement");
  }

  @Test
  void anExceptionIsTracedThroughTheCellsThatItPassed() throws CellError {
    run(null, "\n\nint share(int n) {\n\n  return 10 / n;\n}");
    assertThat(error(null, "int none = 0;\n\n/* Now. */\n  share(none);"))
        .isEqualTo(
            """
            java.lang.ArithmeticException: / by zero
                at cell [1], line 5: return 10 / n;
                at cell [2], line 4: share(none);\
            """);
    assertThat(error(null, "int late() {\n  return limt;\n}\nlate()"))
        .contains("cell [3], line 2: late uses what no cell has declared: variable limt");
  }

  @Test
  void whatABrokenCellDefinedIsRefusedUntilItIsFixed() throws CellError {
    run("a", "int first = 1;\nint limit = 2;");
    run("b", "int twice() { return 2 * limit; }\nint result = twice();");
    error("a", "int first = 5;\nint limit = 3 +;");
    assertThat(error("c", "result")).contains("`limit`", "cell [3]", "line 2: int limit = 3 +;");
    assertThat(run("d", "first")).isEqualTo("5");
    assertThat(
            run("d", "for (int limit : new int[1]) first += limit; // limit\n\"limit\".length()"))
        .isEqualTo("5");
    run("a", "int limit = 3;");
    assertThat(run("c", "twice()")).isEqualTo("6");
  }

  @Test
  void anExceptionIsTracedToTheLatestDeclaration() throws CellError {
    run("a", "int share = 1;");
    assertThat(error("a", "int none = 0;\nint share = 1 / none;"))
        .endsWith("at cell [2], line 2: int share = 1 / none;");
  }

  @Test
  void aCommentOrTextBlockWithNoEndIsShownAtItsStart() {
    assertThat(error(null, "int a = /* one\n1;\nint b;")).contains("line 1: this is never closed");
    assertThat(error(null, "var c = \"\"\"\n  text;\nint d;"))
        .contains("line 1: this is never closed");
  }

  @Test
  void onlyTheVariableItselfIsRefused() throws CellError {
    run("a", "int count = 1;");
    error("a", "nope();\nint count = 2;");
    for (String other :
        List.of(
            "int count() { return 3; }\ncount()",
            "if ((Object) \"\" instanceof String count && count.isEmpty()) {}",
            "for (int i = 0, count = 3; i < count; i++) {}",
            "enum Column { count, sum }",
            "@interface Tag { int count(); }\n@Tag(count = 1) class Tagged {}",
            "class Own { int get() { return count; } int count; }")) {
      run("b", other);
    }
    for (String use :
        List.of(
            "count = count * 10;",
            "java.util.stream.Stream.of(1).map(count -> count + 1).count() + count",
            "{ { int count = 7; } System.out.print(count); }",
            "class Two { int a() { return count; } int b(int count) { return count; } }",
            "static final int copy = count;")) {
      assertThat(error("c", use)).as(use).contains("`count`", "That was cell [2]");
    }
  }

  @Test
  void aCellIsKnownByItsIdOrElseByItsText() throws CellError {
    run("a", "int limit = 2;");
    error("a", "int lim it = 3;");
    assertThat(error("b", "limit")).contains("cell [2]");
    runner.forget(List.of("a"));
    assertThat(run("b", "limit")).isEqualTo("2");
    error(null, "limit = ;");
    assertThat(error(null, "limit")).contains("cell [5]");
    assertThat(run(null, "limit = 4; limit")).isEqualTo("4");
  }

  @Test
  void aCellThatThrowsOrIsStoppedLeavesNoOldValueInUse() throws CellError {
    run("a", "int one = 1;\nint two = 2;");
    error("a", "int one = 1 / 0;\nint two = 2;");
    assertThat(error("b", "one")).contains("`one`", "cell [2]");
    assertThat(error("a", "int one = \"press stop\".length();\nint two = 3;"))
        .startsWith("Stopped in cell [4], line 1");
    assertThat(run("b", "one")).as("it ended in answer to the interrupt").isEqualTo("10");
    assertThat(error("b", "two")).contains("`two`", "cell [4]");
  }
}
