package io.offsetlab.internal.experiment;

import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.journal.Event;
import io.offsetlab.internal.journal.Kind;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.PlannedFault;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.plan.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** Puts a plan into words for the history, leaving out every credential. */
final class Setups {
  private Setups() {}

  static Setup of(Arena arena) {
    Plan plan = arena.plan();
    Map<String, String> consumer =
        plan.program == null ? shown(Settings.CONSUMER, plan.consumerConfig) : found(arena);
    Map<String, String> settings = new LinkedHashMap<>(consumer);
    shown(Settings.PRODUCER, plan.producerConfig)
        .forEach((key, value) -> settings.put("producer " + key, value));
    shown(Settings.TOPIC, plan.topicConfig)
        .forEach((key, value) -> settings.put("topic " + key, value));
    if (plan.clientVersion != null && plan.program == null) {
      settings.put("kafka-clients", plan.clientVersion);
    }
    return new Setup(
        plan.name,
        arena.topic().name(),
        arena.group().name(),
        consumer
            .getOrDefault(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                plan.program == null ? "earliest" : "latest")
            .toLowerCase(Locale.ROOT),
        Boolean.parseBoolean(
            consumer.getOrDefault(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "true")),
        plan.faults.stream().map(PlannedFault::describe).toList(),
        countedAsProcessed(plan),
        shortcuts(
            plan,
            arena.chronicle().events(Kind.START).stream()
                .anyMatch(start -> start.text().equals("replacement"))),
        Collections.unmodifiableMap(settings));
  }

  /** The value of a key that Kafka does not know might be anything, so it is hidden too. */
  private static Map<String, String> shown(Settings kind, Map<String, Object> config) {
    Map<String, String> shown = new TreeMap<>();
    config.forEach(
        (key, value) -> {
          String text = value instanceof Class<?> type ? type.getSimpleName() : value.toString();
          shown.put(
              key,
              kind.knows(key) && !Secrets.isSecret(key) && !Secrets.isConnection(key)
                  ? text
                  : Secrets.HIDDEN);
        });
    return shown;
  }

  /** The settings of the first of a program's consumers to read the run's topic. */
  private static Map<String, String> found(Arena arena) {
    Map<String, Object> settings = new TreeMap<>();
    List<Event> clients = arena.chronicle().events(Kind.CLIENT);
    arena.chronicle().events(Kind.SUBSCRIBE).stream()
        .filter(event -> List.of(event.text().split(",", -1)).contains(arena.topic().name()))
        .flatMap(
            event ->
                clients.stream()
                    .filter(
                        client ->
                            client.process() == event.process()
                                && client.client() == event.client()))
        .findFirst()
        .ifPresent(
            client ->
                client
                    .text()
                    .lines()
                    .map(line -> line.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> settings.put(pair[0], pair[1])));
    return shown(Settings.CONSUMER, settings);
  }

  private static String countedAsProcessed(Plan plan) {
    if (plan.sink != null) {
      return "its key was in " + plan.sink.name() + " at the end";
    }
    if (plan.program != null) {
      return plan.program.handler() + " returned normally for it";
    }
    return plan.consumer == null ? "" : "work.process returned for it";
  }

  private static List<String> shortcuts(Plan plan, boolean restarted) {
    List<String> shortcuts = new ArrayList<>();
    if (plan.program != null) {
      shortcuts.add(
          "Before the start the lab committed offset 0 for the group, as most services reset to"
              + " latest.");
    }
    if (restarted && plan.removeDeadMembers) {
      shortcuts.add("A dead member was removed from the group at once, not waited out.");
    }
    if (restarted && plan.drainsFast() && !plan.workTime.isZero()) {
      shortcuts.add("A replacement started after the last fault skipped the work time.");
    }
    return List.copyOf(shortcuts);
  }
}
