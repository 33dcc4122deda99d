package io.offsetlab.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConsumerFileTest {
  private static final String TEXT =
      """
      max.poll.records=10
      # the shop's consumer
      client.id=caf\u00e9
      enable.auto.commit=false
      bootstrap.servers=kafka.invalid:9093
      group.id=orders
      sasl.jaas.config=PlainLoginModule required \\
          username="shop" password="hunter22";
      basic.auth.user.info=shop:hunter22
      """;

  @TempDir Path folder;

  static Stream<byte[]> asPeopleSaveIt() {
    return Stream.of(
        TEXT.getBytes(UTF_8),
        TEXT.replace("\n", "\r\n").getBytes(UTF_8),
        ("\uFEFF" + TEXT).getBytes(UTF_8),
        TEXT.getBytes(StandardCharsets.ISO_8859_1),
        TEXT.getBytes(StandardCharsets.UTF_16),
        TEXT.replaceAll("(?m)^([\\w.]+)=", "$1 : ").getBytes(UTF_8),
        TEXT.replaceAll("(?m)^([\\w.]+)=", "  $1   ").getBytes(UTF_8),
        TEXT.replaceAll("(?m)(?<!\\\\)$", " \t").getBytes(UTF_8),
        TEXT.replace("\\\n", "\\ \n").getBytes(UTF_8));
  }

  private Plan read(byte[] bytes) throws IOException {
    Plan plan = new Plan("test");
    ConsumerFile.applyTo(plan, Files.write(folder.resolve("consumer.properties"), bytes));
    return plan;
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveIt")
  void givesTheSameSettingsAndNoSecret(byte[] bytes) throws IOException {
    Plan plan = read(bytes);
    assertThat(plan.consumerConfig)
        .isEqualTo(
            Map.of(
                "max.poll.records", "10", "client.id", "caf\u00e9", "enable.auto.commit", "false"));
    assertThat(plan.notices)
        .singleElement()
        .asString()
        .contains("bootstrap.servers", "group.id", "sasl.jaas.config")
        .doesNotContain("hunter22");
  }

  @Test
  void aFileThatCannotServeIsRefusedByName() {
    assertThatThrownBy(() -> ConsumerFile.applyTo(new Plan("test"), folder.resolve("none")))
        .hasMessageContaining("There is no file");
    assertThatThrownBy(() -> read("spring.kafka.consumer.max-poll-records=5".getBytes(UTF_8)))
        .hasMessageContaining("holds no consumer setting");
    assertThatThrownBy(() -> read("max.pol.records=5".getBytes(UTF_8)))
        .hasMessageContainingAll("consumer.properties", "Did you mean max.poll.records?");
  }
}
