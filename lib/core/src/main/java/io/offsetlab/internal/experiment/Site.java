package io.offsetlab.internal.experiment;

import io.offsetlab.LabException;
import io.offsetlab.internal.cluster.Brokers;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.Topic;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.support.Await;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A cluster as a place for experiments: who may use it when, and what they leave behind. */
public final class Site implements AutoCloseable {
  /** So many runs' topics and groups are kept for inspection. */
  private static final int RUNS_KEPT = 20;

  private record Leftovers(List<String> topics, String group) {}

  private final Cluster cluster;
  private final Launcher launcher;
  private final String id = UUID.randomUUID().toString().substring(0, 6);
  private final AtomicInteger runs = new AtomicInteger();
  private final ReentrantReadWriteLock brokers = new ReentrantReadWriteLock(true);
  private final Set<String> namesInUse = new HashSet<>();
  private final Deque<Leftovers> leftovers = new ArrayDeque<>();

  /** The groups of runs in progress; the lock on the leftovers guards it. */
  private final Set<String> runningGroups = new HashSet<>();

  private final String warmUpName = Cluster.PREFIX + id + "-warm-up";
  private final ReentrantLock warming = new ReentrantLock();
  private volatile boolean warm;
  private volatile boolean closed;

  public Site(Cluster cluster) {
    this.cluster = cluster;
    this.launcher = new Launcher(cluster, warmUpName);
  }

  public Cluster cluster() {
    return cluster;
  }

  Launcher launcher() {
    return launcher;
  }

  String freshName() {
    return Cluster.PREFIX + id + "-" + runs.incrementAndGet();
  }

  int defaultReplicas() {
    return Math.min(3, cluster.brokers().ids().size());
  }

  void checkOpen() {
    if (closed) {
      throw new LabException("The lab was closed while this experiment ran.");
    }
  }

  /**
   * Waits until no other run holds the plan's names or, if either may break brokers, is running at
   * all. Returns the action that ends the turn.
   */
  Runnable takeTurn(Plan plan) {
    boolean mayBreakBrokers =
        plan.producer != null || plan.faults.stream().anyMatch(fault -> fault.step() != null);
    Lock lock = mayBreakBrokers ? brokers.writeLock() : brokers.readLock();
    List<String> names = plan.fixedNames();
    try {
      synchronized (namesInUse) {
        while (!Collections.disjoint(namesInUse, names)) {
          namesInUse.wait();
        }
        namesInUse.addAll(names);
      }
    } catch (InterruptedException e) {
      throw Await.stopped();
    }
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      release(names);
      throw Await.stopped();
    }
    return () -> {
      (brokers.getReadHoldCount() > 0 ? brokers.readLock() : brokers.writeLock()).unlock();
      release(names);
    };
  }

  /**
   * The brokers, to break. A step of a run that shares them first waits until it has them alone.
   */
  public Brokers claimBrokers() {
    if (brokers.getReadHoldCount() > 0) {
      brokers.readLock().unlock();
      brokers.writeLock().lock();
    }
    return cluster.brokers();
  }

  private void release(List<String> names) {
    synchronized (namesInUse) {
      namesInUse.removeAll(names);
      namesInUse.notifyAll();
    }
  }

  /**
   * Has each broker serve a write, a read and a commit once, so that a run's first ones are prompt.
   */
  void warmUp() {
    warming.lock();
    try {
      if (!warm) {
        int partitions = defaultReplicas();
        Topic topic = cluster.topic(warmUpName);
        topic.create(partitions, 1, Map.of(), List.of());
        topic.write(
            IntStream.range(0, partitions)
                .mapToObj(p -> new ProducerRecord<>(warmUpName, p, new byte[1], new byte[1]))
                .iterator(),
            Map.of());
        launcher.topicIsReady();
        cluster.group(warmUpName).commit(Map.of(new TopicPartition(warmUpName, 0), 0L));
        topic.readAll(record -> {});
        warm = true;
      }
    } finally {
      warming.unlock();
    }
  }

  /** Notes a run's names for later deletion, and deletes those of the oldest runs. */
  void remember(List<String> topics, String group) {
    synchronized (leftovers) {
      // A fixed name now belongs to this run, and must not be deleted on an earlier one's account.
      leftovers.forEach(earlier -> earlier.topics().removeAll(topics));
      leftovers.add(new Leftovers(new ArrayList<>(topics), group));
      List<Leftovers> oldest =
          leftovers.stream()
              .limit(Math.max(0, leftovers.size() - RUNS_KEPT))
              .filter(this::isIdle)
              .toList();
      leftovers.removeAll(oldest);
      delete(oldest);
    }
  }

  void running(String group, boolean running) {
    synchronized (leftovers) {
      if (running) {
        runningGroups.add(group);
      } else {
        runningGroups.remove(group);
      }
    }
  }

  /** True while runs overlap, when the cores have no idle time in which to warm a spare. */
  boolean isCrowded() {
    synchronized (leftovers) {
      return runningGroups.size() > 1;
    }
  }

  private boolean isIdle(Leftovers run) {
    return !runningGroups.contains(run.group());
  }

  private void delete(List<Leftovers> runs) {
    if (runs.isEmpty()) {
      return;
    }
    Set<String> stillKept = leftovers.stream().map(Leftovers::group).collect(Collectors.toSet());
    List<String> groups =
        runs.stream()
            .map(Leftovers::group)
            .filter(group -> !stillKept.contains(group))
            .distinct()
            .toList();
    cluster.deleteAll(runs.stream().flatMap(run -> run.topics().stream()).toList(), groups);
  }

  @Override
  public void close() {
    closed = true;
    launcher.close();
    try {
      if (!cluster.backend().isOwn()) {
        synchronized (leftovers) {
          List<Leftovers> all = new ArrayList<>(leftovers);
          all.add(new Leftovers(List.of(warmUpName), warmUpName));
          leftovers.clear();
          Await.despiteInterrupt(() -> delete(all));
        }
      }
    } finally {
      cluster.close();
    }
    launcher.buildArchives();
  }
}
