package io.offsetlab.internal.run;

import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.history.Setup;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.plan.Secrets;
import io.offsetlab.internal.plan.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Puts a plan into words for the history, leaving out every credential. */
final class Setups {
  private Setups() {}

  static Setup of(RunTopics run) {
    Plan plan = run.plan;
    Map<String, String> settings = new LinkedHashMap<>();
    List<String> notices = new ArrayList<>(plan.notices);
    List<String> shortcuts = new ArrayList<>();
    String counted = plan.consumer == null ? "" : "work.process returned for it";
    if (plan.program == null) {
      show(settings, "", Settings.CONSUMER, plan.consumerConfig);
      Optional.ofNullable(plan.clientVersion)
          .ifPresent(version -> settings.put("kafka-clients", version));
    } else {
      counted =
          plan.hasUnwatchedEffects()
              ? "it was posted to OFFSETLAB_EFFECT"
              : String.join(" or ", plan.program.handlers) + " returned normally for it";
      if (plan.runsCommand()) {
        shortcuts.add(
            "The lab cannot redirect a command, and saw only the clients that used"
                + " OFFSETLAB_BOOTSTRAP.");
      }
      if (!plan.consumerConfig.isEmpty()) {
        notices.add("A program keeps its own settings, so consumerConfig was not applied.");
      }
    }
    show(settings, "producer ", Settings.PRODUCER, plan.producerConfig);
    show(settings, "topic ", Settings.TOPIC, plan.topicConfig);
    show(settings, "group ", Settings.SHARE_GROUP, plan.shareGroupConfig);
    if (plan.startsAtZero()) {
      shortcuts.add(
          "Before the start the lab committed offset 0 for "
              + (run.groups.size() > 1 ? "each" : "the")
              + " group, as "
              + (plan.resetIsFromFile
                  ? "the file's auto.offset.reset would pass over the records; set it with"
                      + " consumerConfig(key, value) to see that."
                  : "most services reset to latest; startAtZero(false) leaves that out."));
    }
    if (plan.startsOnCommitTimer()) {
      shortcuts.add(
          "The first batch was held back until the auto-commit timer fired;"
              + " startOnCommitTimer(false) delivers it at once.");
    }
    if (!plan.retryTopics.isEmpty()) {
      shortcuts.add("Any other group that reads a retry topic began at the earliest offset.");
    }
    return new Setup(
        plan.name,
        subject(plan),
        run.topicNames(),
        run.groupNames(),
        plan.retryTopics,
        plan.faults,
        new Setup.Timing(plan.workTime, plan.quietTime, plan.timeLimit),
        plan.sink != null,
        !plan.hasUnwatchedEffects(),
        plan.sink == null ? counted : "its key was in " + plan.sink.name() + " at the end",
        notices,
        shortcuts,
        settings);
  }

  private static Setup.Subject subject(Plan plan) {
    List<String> parts = new ArrayList<>();
    List<Object> code = new ArrayList<>();
    if (plan.producer != null) {
      parts.add("a producer loop");
      code.add(plan.producer);
    }
    if (plan.program != null) {
      parts.add((plan.runsCommand() ? "the command " : "the program ") + plan.program);
      code.addAll(List.of(plan.program.launch, plan.program.args, plan.program.env));
    } else if (plan.consumer != null) {
      parts.add(plan.hasShareLoop() ? "a share consumer's loop" : "a poll loop");
      // Not its class: two loops from one factory differ by what they capture.
      code.add(plan.consumer);
    }
    return new Setup.Subject(String.join(" and ", parts), code.hashCode(), plan.runsCommand());
  }

  /** The value of a key that Kafka does not know might be anything, so it is hidden too. */
  private static void show(
      Map<String, String> shown, String prefix, Settings kind, Map<String, Object> config) {
    Map<String, String> plain = Secrets.without(config);
    new TreeSet<>(config.keySet())
        .forEach(
            key ->
                shown.put(
                    prefix + key,
                    kind.knows(key) ? plain.getOrDefault(key, Secrets.HIDDEN) : Secrets.HIDDEN));
  }
}
