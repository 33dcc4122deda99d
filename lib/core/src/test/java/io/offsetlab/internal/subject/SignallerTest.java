package io.offsetlab.internal.subject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsetlab.internal.subject.Signaller.Search;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SignallerTest {
  /** A process whose parent has ended, so that it is nobody's descendant. */
  private static ProcessHandle orphan(String mark) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", "sleep 60 >/dev/null & echo $!");
    builder.environment().put(Signaller.MARK, mark);
    Process parent = Jvm.start(builder);
    long pid = Long.parseLong(parent.inputReader().readLine());
    parent.onExit().join();
    ProcessHandle orphan = ProcessHandle.of(pid).orElseThrow();
    Await.until("sleep to start", Duration.ofSeconds(10), () -> isSleeping(orphan));
    return orphan;
  }

  private static boolean isSleeping(ProcessHandle process) {
    return process.info().arguments().filter(words -> words[0].equals("60")).isPresent();
  }

  @Test
  void killingAChildThatHasEndedKillsItsOrphan(@TempDir Path folder) {
    ProcessBuilder command = new ProcessBuilder("sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!");
    try (Child child = new Child(command, true, folder, () -> {}, Child::close)) {
      Await.until(
          "the child to end",
          Duration.ofSeconds(10),
          () -> !child.isAlive() && child.output().lineCount() == 1);
      ProcessHandle orphan =
          ProcessHandle.of(Long.parseLong(child.output().tail().strip())).orElseThrow();
      Await.until("sleep to start", Duration.ofSeconds(10), () -> isSleeping(orphan));
      child.kill();
      Await.until("the orphan to end", Duration.ofSeconds(10), () -> !isSleeping(orphan));
    }
  }

  @ParameterizedTest
  @EnumSource
  void killsTheOrphansWithItsMarkAndNoOthers(Search search) throws IOException {
    assumeTrue(Files.exists(Path.of(search == Search.PS ? "/bin/ps" : "/proc/self")));
    String mark = UUID.randomUUID().toString();
    ProcessHandle ours = orphan(mark);
    ProcessHandle other = orphan(UUID.randomUUID().toString());
    try (Signaller signaller = new Signaller(ours.pid(), mark, search)) {
      signaller.killMarked();
      Await.until("the orphan to end", Duration.ofSeconds(10), () -> !isSleeping(ours));
      assertThat(isSleeping(other)).isTrue();
    } finally {
      ours.destroyForcibly();
      other.destroyForcibly();
    }
  }
}
