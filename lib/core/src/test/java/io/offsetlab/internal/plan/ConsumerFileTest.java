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
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "consumer.max.poll.records",
        "consumer.override.max.poll.records",
        "consumer.interceptor.classes",
        "main.consumer.max.pol.records",
        "spring.kafka.consumer.max-poll-records",
        "spring.kafka.consumer.fetch-min-size",
        "spring.kafka.consumer.properties[max.poll.records]",
        "spring.kafka.consumer.properties.schema.registry.url",
        "spring.kafka.properties.max.poll.records",
        "kafka.consumers.default.max.poll.records",
        "%prod.kafka.max.poll.records",
        "mp.messaging.incoming.admin-events.max.poll.records",
        "camel.component.kafka.maxPollRecords",
        "KAFKA_MAX_POLL_RECORDS",
        "\"max.poll.records\""
      })
  void aPrefixedSettingIsRefusedByNameWhateverElseTheFileHolds(String key) {
    for (String rest : new String[] {"", "bootstrap.servers=kafka.invalid:9092", TEXT}) {
      assertThatThrownBy(() -> read((key + "=5\n" + rest).getBytes(UTF_8)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("consumer.properties", key, "with no prefix");
    }
  }

  @Test
  void oneRefusalNamesEveryPrefixedKeyAndNoValue() {
    String more = "consumer.client.rack=hunter22\nexport KAFKA_FETCH_MIN_BYTES=1\n";
    assertThatThrownBy(() -> read((TEXT + more).getBytes(UTF_8)))
        .hasMessageContainingAll("consumer.client.rack", "KAFKA_FETCH_MIN_BYTES")
        .hasMessageNotContaining("hunter22");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schema.registry.url",
        "schema.registry.ssl.truststore.location",
        "confluent.monitoring.interceptor.client.id",
        "producer.client.id",
        "camel.component.kafka.auto-commit-enable"
      })
  void anyOtherUnknownKeyIsPassedOnAndNamed(String key) throws IOException {
    Plan plan = read(("max.poll.records=5\n" + key + "=x").getBytes(UTF_8));
    assertThat(plan.consumerConfig).containsEntry(key, "x");
    assertThat(plan.notices).singleElement().asString().contains("does not know", key);
  }

  @Test
  void aPrefixedCredentialIsSetAsideByName() throws IOException {
    Plan plan = read((TEXT + "consumer.sasl.jaas.config=hunter22").getBytes(UTF_8));
    assertThat(plan.consumerConfig).doesNotContainValue("hunter22");
    assertThat(plan.notices).singleElement().asString().contains("consumer.sasl.jaas.config");
  }

  @Test
  void aFileThatCannotServeIsRefusedByName() {
    assertThatThrownBy(() -> ConsumerFile.applyTo(new Plan("test"), folder.resolve("none")))
        .hasMessageContaining("There is no file");
    assertThatThrownBy(() -> read("server.port=8080".getBytes(UTF_8)))
        .hasMessageContaining("holds no consumer setting");
    assertThatThrownBy(() -> read("max.pol.records=5".getBytes(UTF_8)))
        .hasMessageContainingAll("consumer.properties", "Did you mean max.poll.records?");
  }
}
