package io.offsetlab.internal.subject;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.agent.Probe;
import io.offsetlab.internal.cluster.RunTopics;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.plan.ProgramSpec;
import io.offsetlab.internal.plan.Variables;
import io.offsetlab.internal.probe.ChildConfig;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A user's program: a JVM under the agent, or any other command as it is. */
public record ProgramSubject(ProgramSpec program, RunTopics run) implements Subject {
  private static final String PASS_THE_ADDRESS =
      "The lab cannot redirect a command. Have it take its brokers from the variable"
          + " OFFSETLAB_BOOTSTRAP, or give it \"${OFFSETLAB_BOOTSTRAP}\" as an argument.";

  @Override
  public ChildConfig.Task task() {
    return new ChildConfig.Watch(
        program.handlers,
        program.skips,
        run.folder.toString(),
        requireNonNull(run.cluster.backend().connection().get("bootstrap.servers")));
  }

  @Override
  public Child launch(boolean timed, Variables variables) {
    Folders.create(run.folder);
    ProcessBuilder builder = new ProcessBuilder();
    builder.directory(program.directory == null ? null : program.directory.toFile());
    builder.environment().putAll(variables.values());
    program.env.forEach((name, value) -> builder.environment().put(name, variables.expand(value)));
    bypassProxy(builder.environment());
    Path scratch = run.cluster.workspace().newFolder("program");
    List<String> command = new ArrayList<>();
    if (program.isCommand) {
      program.launch.stream().map(variables::expand).forEach(command::add);
    } else {
      Path agent = Jvm.origin(Probe.class).orElseThrow();
      command.addAll(
          Child.command(
              builder, scratch, program.jvmOptions.stream().map(variables::expand).toList()));
      command.addAll(ArchiveOptions.of(program, run, builder.environment()));
      // Before any other agent, which might load a client. On the boot path, for every loader to
      // reach.
      command.addAll(
          1,
          List.of(
              "-Xbootclasspath/a:" + agent,
              "-javaagent:" + agent + "=" + Jvm.origin(ChildConfig.class).orElseThrow()));
      command.addAll(program.launch);
    }
    program.args.stream().map(variables::expand).forEach(command::add);
    if (run.plan.faults.stream().anyMatch(fault -> fault.spec().action() == Action.INTERRUPT)) {
      command.addAll(0, Sigint.prefix());
    }
    return new Child(builder.command(command), program.isCommand, scratch, () -> {}, Child::close);
  }

  /** Keeps a POST to OFFSETLAB_EFFECT from a company's proxy. Clients read either spelling. */
  private static void bypassProxy(Map<String, String> environment) {
    if (environment.keySet().stream().noneMatch(name -> name.matches("(?i)(http|all)_proxy"))) {
      return;
    }
    String lower = environment.getOrDefault("no_proxy", "");
    String upper = environment.getOrDefault("NO_PROXY", "");
    environment.put("no_proxy", withLoopback(lower.isBlank() ? upper : lower));
    environment.put("NO_PROXY", withLoopback(upper.isBlank() ? lower : upper));
  }

  /** A star means every host only while it stands alone. */
  private static String withLoopback(String hosts) {
    return hosts.isBlank() ? Ports.HOST : hosts.equals("*") ? hosts : hosts + "," + Ports.HOST;
  }

  @Override
  public void askToStop(Child child) {
    child.signal(Action.TERMINATE);
  }

  @Override
  public boolean showsOutput() {
    return false;
  }

  @Override
  public String noun() {
    return program.isCommand ? "command" : "program";
  }

  @Override
  public String adviceOnTopic(String topic) {
    return "Use .topic(\"" + topic + "\").";
  }

  @Override
  public String adviceOnPolling() {
    return program.isCommand
        ? PASS_THE_ADDRESS
        : "It must start on its own, and read with a KafkaConsumer.";
  }

  @Override
  public String problemIfNothingHandled() {
    String next = " If the records cannot be parsed, supply real ones with .records(list).";
    if (program.handlers.isEmpty()) {
      return "The %s fetched records, but no effect was seen. Give the .sink(...) that it writes their keys to, or have it POST to OFFSETLAB_EFFECT."
              .formatted(noun())
          + next;
    }
    return "The program fetched records, but its handler "
        + String.join(" or ", program.handlers)
        + " was never called. Check the class's full name, and name the method that performs the"
        + " effect."
        + next;
  }
}
