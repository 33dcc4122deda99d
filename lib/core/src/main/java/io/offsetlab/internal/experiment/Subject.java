package io.offsetlab.internal.experiment;

import io.offsetlab.internal.agent.Probe;
import io.offsetlab.internal.child.Orders;
import io.offsetlab.internal.plan.ProgramSpec;
import io.offsetlab.internal.support.Jvm;
import java.nio.file.Path;
import java.util.List;

/** What a run's processes run: a loop, or a whole program. */
sealed interface Subject {
  Orders.Task task();

  /** Starts a JVM that awaits its orders. */
  Child launch(Arena arena, boolean timed);

  /** Gets the next JVM ready, where that can be done ahead of need. */
  default void prepare(Site site) {}

  /** "loop" or "program". */
  String noun();

  /** A loop shipped from this JVM. */
  record Loop(Orders.Task task, Launcher.Classpath classpath) implements Subject {
    @Override
    public Child launch(Arena arena, boolean timed) {
      return arena.site().launcher().take(classpath, timed);
    }

    @Override
    public void prepare(Site site) {
      if (!site.isCrowded()) {
        site.launcher().prepare(classpath);
      }
    }

    @Override
    public String noun() {
      return "loop";
    }
  }

  /** A user's program, under the agent. */
  record Watched(ProgramSpec program) implements Subject {
    @Override
    public Orders.Task task() {
      return new Orders.Watch(program.handler());
    }

    @Override
    public Child launch(Arena arena, boolean timed) {
      Path folder = arena.cluster().workspace().newFolder("program");
      Path agent = Jvm.origin(Probe.class).orElseThrow();
      List<String> command = Jvm.command(Launcher.HEAP_MEGABYTES);
      command.add("-Dorg.sqlite.tmpdir=" + folder);
      command.addAll(program.jvmOptions());
      // On the boot path, so that classes in any loader of the program's can reach it.
      command.add("-Xbootclasspath/a:" + agent);
      command.add("-javaagent:" + agent + "=" + Jvm.origin(Orders.class).orElseThrow());
      Path jar = program.jar();
      command.addAll(
          jar == null
              ? List.of("-cp", program.classpath(), program.mainClass())
              : List.of("-jar", jar.toString()));
      command.addAll(program.args());
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.environment().put("OFFSETLAB_TOPIC", arena.topic().name());
      builder.environment().put("OFFSETLAB_GROUP", arena.group().name());
      builder.environment().putAll(program.env());
      return new Child(builder, folder, () -> {});
    }

    @Override
    public String noun() {
      return "program";
    }
  }
}
