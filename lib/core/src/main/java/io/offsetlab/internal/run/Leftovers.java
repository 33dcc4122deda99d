package io.offsetlab.internal.run;

import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.support.Folders;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What runs leave on a cluster. The lab's own topics, groups and folders are kept for the last 20
 * runs. What a subject made under names of its own is deleted before the next subject that might
 * use them.
 */
final class Leftovers {
  private static final int RUNS_KEPT = 20;

  /** Topics and groups, by name. */
  record Names(Set<String> topics, Set<String> groups) {
    Names(Collection<String> topics, Collection<String> groups) {
      this(new HashSet<>(topics), new HashSet<>(groups));
    }

    void remove(Names others) {
      topics.removeAll(others.topics);
      groups.removeAll(others.groups);
    }
  }

  private record Kept(Names names, Path folder, AtomicBoolean running) {}

  private final Cluster cluster;
  private final Deque<Kept> kept = new ArrayDeque<>();
  private Names madeBySubjects = new Names(List.of(), List.of());

  Leftovers(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Notes a run's names, deletes those of the oldest runs, and returns what to call at its end. */
  synchronized Runnable keep(Names names, Path folder) {
    // A fixed name now belongs to this run, and must not be deleted on an earlier one's account.
    kept.forEach(earlier -> earlier.names().remove(names));
    madeBySubjects.remove(names);
    Kept run = new Kept(names, folder, new AtomicBoolean(true));
    kept.add(run);
    delete(
        kept.stream()
            .limit(Math.max(0, kept.size() - RUNS_KEPT))
            .filter(each -> !each.running().get())
            .toList());
    return () -> run.running().set(false);
  }

  /**
   * Clears away what earlier subjects made, and returns what to call to note what the next makes.
   */
  synchronized Runnable cleanSlate() {
    madeBySubjects.groups().forEach(name -> cluster.group(name).delete());
    madeBySubjects.topics().forEach(name -> cluster.topic(name).delete());
    cluster.abortOpenTransactions();
    Names before = new Names(cluster.topicNames(), cluster.groupNames());
    return () -> noteAllBut(before);
  }

  private synchronized void noteAllBut(Names before) {
    madeBySubjects = new Names(cluster.topicNames(), cluster.groupNames());
    madeBySubjects.remove(before);
    kept.forEach(run -> madeBySubjects.remove(run.names()));
  }

  synchronized void deleteAll() {
    delete(List.copyOf(kept));
  }

  private void delete(List<Kept> runs) {
    kept.removeAll(runs);
    runs.forEach(run -> Folders.delete(run.folder()));
    cluster.deleteAll(
        runs.stream().flatMap(run -> run.names().topics().stream()).toList(),
        runs.stream().flatMap(run -> run.names().groups().stream()).toList());
  }
}
