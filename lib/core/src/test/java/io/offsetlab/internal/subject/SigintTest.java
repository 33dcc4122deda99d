package io.offsetlab.internal.subject;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsetlab.internal.support.Jvm;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs GNU's env")
class SigintTest {
  static final class Printer {
    public static void main(String[] args) {
      System.out.println(Sigint.prefix().size());
    }
  }

  @ParameterizedTest
  @CsvSource({"--default-signal=INT, 0", "--ignore-signal=INT, 2"})
  void aCommandGetsAPrefixOnlyInAJvmThatIgnoresSigint(String option, String words) {
    String classpath = System.getProperty("java.class.path");
    Process jvm =
        Jvm.start(
            new ProcessBuilder(
                    "env", option, Jvm.executable(), "-cp", classpath, Printer.class.getName())
                .redirectErrorStream(true));
    assertThat(jvm.inputReader().lines()).containsExactly(words);
  }
}
