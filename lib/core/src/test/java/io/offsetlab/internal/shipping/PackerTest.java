package io.offsetlab.internal.shipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.internal.probe.Shipment;
import io.offsetlab.internal.support.Jvm;
import java.io.Serializable;
import java.util.Map;
import java.util.function.Supplier;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ships from a real JShell, which is what a notebook's cells run in. */
public class PackerTest {
  public static Object lastValue;

  static int setByTheTest;

  private String setInEachTest;

  private final JShell shell = JShell.builder().executionEngine("local").build();

  /** A loop's stand-in. */
  public interface Answer extends Supplier<Object>, Serializable {}

  @BeforeEach
  void importThisClass() {
    shell.addToClasspath(Jvm.origin(PackerTest.class).orElseThrow().toString());
    run("import java.util.*;", "import " + Answer.class.getCanonicalName() + ";");
  }

  @AfterEach
  void closeShell() {
    shell.close();
  }

  private void run(String... cells) {
    for (String cell : cells) {
      SnippetEvent event = shell.eval(cell).get(0);
      assertThat(event.status()).as(cell).isEqualTo(Snippet.Status.VALID);
    }
  }

  private Object ship(String variable) throws Exception {
    run(PackerTest.class.getName() + ".lastValue = " + variable + ";");
    return unpack(Packer.pack(lastValue, Map.of(), Map.of()).shipment());
  }

  private static Object unpack(Shipment shipment) throws Exception {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try {
      return ((Answer) shipment.unpack().loop()).get();
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
  }

  @Test
  void variablesMethodsRecordsAndClassesTravel() throws Exception {
    run(
        "int rate = 3;",
        "record Price(int cents) implements java.io.Serializable {}",
        "List<Price> prices = List.of(new Price(5));",
        "class Till { int total() { return prices.get(0).cents() * rate; } }",
        "int total() { return new Till().total(); }",
        "Answer loop = () -> total();");
    assertThat(ship("loop")).isEqualTo(15);
  }

  @Test
  void aStoredLambdaSeesWhatWasDeclaredAgainSince() throws Exception {
    run(
        "int rate = 3;",
        "record Price(int cents) { int twice() { return 2 * cents; } }",
        "int fee() { return 1; }",
        "Answer loop = () -> new Price(rate).twice() + fee();");
    run(
        "int rate = 10;",
        "int fee() { return 500; }",
        "record Price(int cents) { int twice() { return 3 * cents; } }");
    assertThat(ship("loop")).isEqualTo(530);
    run("rate = 20;");
    assertThat(ship("loop")).isEqualTo(560);
  }

  @Test
  void aVariableThatCannotTravelIsNamedButOnlyIfTheLoopUsesIt() throws Exception {
    run(
        "Thread worker = new Thread();",
        "java.nio.file.Path file = java.nio.file.Path.of(\"/data\");",
        "Answer fine = () -> file.toString();",
        "Answer bad = () -> worker.getName();");
    assertThat(ship("fine")).isEqualTo("/data");
    assertThatThrownBy(() -> ship("bad")).hasMessageContainingAll("`worker`", "java.lang.Thread");
  }

  @Test
  void aLoopWrittenInATestTakesAlongJustTheFieldsThatItReads() throws Exception {
    setInEachTest = "mine";
    assertThat(unpack(Packer.pack((Answer) () -> setInEachTest, Map.of(), Map.of()).shipment()))
        .isEqualTo("mine");
    assertThatThrownBy(() -> Packer.pack((Answer) () -> shell, Map.of(), Map.of()))
        .hasMessageContaining("the field `shell`");
  }

  @Test
  void aStaticFieldOfATestClassTravelsToo() throws Exception {
    setByTheTest = 42;
    Shipment shipment = Packer.pack((Answer) () -> setByTheTest, Map.of(), Map.of()).shipment();
    setByTheTest = 0;
    assertThat(unpack(shipment)).isEqualTo(42);
  }
}
