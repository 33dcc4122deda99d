package io.offsetlab;

import static java.util.Objects.requireNonNull;

import io.offsetlab.internal.cluster.Backends;
import io.offsetlab.internal.cluster.Cluster;
import io.offsetlab.internal.cluster.ClusterSpec;
import io.offsetlab.internal.cluster.KafkaTool;
import io.offsetlab.internal.plan.Limits;
import io.offsetlab.internal.plan.Plan;
import io.offsetlab.internal.run.SharedCluster;
import io.offsetlab.internal.support.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/**
 * Real Kafka, ready for experiments.
 *
 * <pre>{@code
 * try (Lab lab = Lab.start()) {
 *   Run run = lab.experiment("my loop").consumer(loop).fault(Fault.halt().afterRecords(40)).run();
 * }
 * }</pre>
 *
 * In a notebook or a test use {@link #shared()}, which starts nothing twice. The environment
 * variable OFFSETLAB_BACKEND=testcontainers moves every lab into Docker.
 */
public final class Lab implements AutoCloseable {
  private static final Map<Integer, Lab> SHARED = new ConcurrentHashMap<>();

  static {
    Displays.register();
  }

  /** Where a lab's brokers run. */
  public enum Backend {
    /** As child JVMs, from Kafka's own jars. Needs nothing but a JDK. */
    LOCAL,
    /** As apache/kafka containers. Needs Docker, and testcontainers-kafka on the classpath. */
    TESTCONTAINERS
  }

  /** Settings for a lab of its own. Immutable: each step returns a copy. */
  public static final class Builder {
    private final ClusterSpec spec;
    private final @Nullable Backend backend;

    private Builder(ClusterSpec spec, @Nullable Backend backend) {
      this.spec = spec;
      this.backend = backend;
    }

    /** One broker, the default, or three. */
    public Builder brokers(int count) {
      if (count != 1 && count != 3) {
        throw new IllegalArgumentException("A lab has 1 broker or 3, not " + count + ".");
      }
      return new Builder(new ClusterSpec(count, spec.brokerConfig(), spec.users()), backend);
    }

    /** A setting for every broker, such as offsets.retention.minutes. */
    public Builder brokerConfig(String key, Object value) {
      Limits.text("A setting's key", key);
      return new Builder(spec.withSetting(key, requireNonNull(value, key).toString()), backend);
    }

    /**
     * Turns on SASL/PLAIN and ACLs, and adds a user who has no rights until you grant some. The
     * lab's own clients log in as a super user.
     */
    public Builder user(String name, String password) {
      return new Builder(spec.withUser(name, Limits.text("The password", password)), backend);
    }

    /** Overrides OFFSETLAB_BACKEND for this lab. */
    public Builder backend(Backend where) {
      return new Builder(spec, requireNonNull(where, "backend"));
    }

    /** Returns once the brokers serve. */
    public Lab start() {
      Lab lab = new Lab(this::startCluster, false);
      lab.sharedCluster();
      return lab;
    }

    private Cluster startCluster() {
      return Backends.start(
          spec, backend == null ? Backends.configured() : backend.name().toLowerCase(Locale.ROOT));
    }
  }

  private final Supplier<Cluster> starter;
  private final boolean reopens;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable SharedCluster shared;
  private @Nullable Thread closeOnExit;
  private boolean closed;

  private Lab(Supplier<Cluster> starter, boolean reopens) {
    this.starter = starter;
    this.reopens = reopens;
  }

  /** A new lab with one broker. */
  public static Lab start() {
    return start(1);
  }

  /** A new lab with one broker or three. */
  public static Lab start(int brokers) {
    return builder().brokers(brokers).start();
  }

  /** This JVM's one lab with one broker. */
  public static Lab shared() {
    return shared(1);
  }

  /**
   * This JVM's one lab of that size. Closing it frees its brokers; its next use starts them again.
   */
  public static Lab shared(int brokers) {
    Builder builder = builder().brokers(brokers);
    Lab lab = SHARED.computeIfAbsent(brokers, count -> new Lab(builder::startCluster, true));
    lab.sharedCluster();
    return lab;
  }

  /** For a lab with broker settings, users or another back end. */
  public static Builder builder() {
    return new Builder(new ClusterSpec(1, Map.of(), Map.of()), null);
  }

  /**
   * A lab on an existing cluster, given a client's properties: bootstrap.servers and any SASL or
   * TLS settings. It creates and deletes only topics and groups that begin with "offsetlab-", and
   * refuses broker faults, fixed names and programs.
   */
  public static Lab connect(Map<?, ?> clientProperties) {
    Map<String, String> connection = Backends.connection(clientProperties);
    Lab lab = new Lab(() -> Backends.connect(connection), false);
    lab.sharedCluster();
    return lab;
  }

  /** Begins to describe an experiment. The name heads its reports and charts. */
  public Experiment experiment(String name) {
    return new Experiment(this, new Plan(Limits.text("An experiment's name", name)));
  }

  /** The brokers' addresses, for a client of your own. */
  public String bootstrapServers() {
    return requireNonNull(cluster().backend().connection().get("bootstrap.servers"));
  }

  /** Addresses, any login, and String serializers and deserializers, for a client of your own. */
  public Properties clientProperties() {
    Properties properties = new Properties();
    properties.putAll(cluster().backend().connection());
    for (String part : List.of("key", "value")) {
      properties.put(part + ".serializer", StringSerializer.class.getName());
      properties.put(part + ".deserializer", StringDeserializer.class.getName());
    }
    return properties;
  }

  /** One broker, to break and mend. Ids count from 1. */
  public Broker broker(int id) {
    List<Integer> ids = cluster().brokers().ids();
    if (!ids.contains(id)) {
      throw new IllegalArgumentException(
          "There is no broker " + id + ". This lab has " + ids + ".");
    }
    return new Broker(this, id);
  }

  /**
   * A group's committed offset, log end and lag in each partition. A lab keeps its last 20 runs'
   * groups.
   */
  public Table offsets(String group) {
    return Inspection.offsets(cluster(), group);
  }

  /** A topic's first 1,000 committed records: partition, offset, key and value. */
  public Table read(String topic) {
    return Inspection.records(cluster(), topic);
  }

  /** Each partition's leader, replicas, in-sync replicas and eligible leaders. */
  public Table replicas(String topic) {
    return Inspection.replicas(cluster(), topic);
  }

  /**
   * Runs Kafka's own kafka-consumer-groups, kafka-topics or kafka-console-consumer against this
   * lab, and returns what it printed. The address is added for you.
   */
  public String tool(String name, String... arguments) {
    return KafkaTool.run(cluster(), name, List.of(arguments));
  }

  /** One with the same settings, which starts when it is first used. */
  Lab another() {
    return new Lab(starter, false);
  }

  Cluster cluster() {
    return sharedCluster().cluster();
  }

  SharedCluster sharedCluster() {
    lock.lock();
    try {
      if (shared == null) {
        if (closed && !reopens) {
          throw new LabException(
              "This lab is closed. Start another, or use Lab.shared(), which starts again when it"
                  + " is needed.");
        }
        shared = new SharedCluster(Displays.start(starter));
        closeOnExit = new Thread(this::close, "offsetlab-close");
        Runtime.getRuntime().addShutdownHook(closeOnExit);
      }
      return shared;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Ends the brokers and deletes their data. On an existing cluster, deletes what the lab created.
   */
  @Override
  public void close() {
    lock.lock();
    try {
      SharedCluster open = shared;
      shared = null;
      closed = true;
      if (open != null) {
        open.close();
        Runtime.getRuntime().removeShutdownHook(closeOnExit);
      }
    } catch (IllegalStateException ignored) {
      // The JVM is exiting, and no longer takes hooks off.
    } finally {
      lock.unlock();
    }
  }

  @Override
  public String toString() {
    SharedCluster open = shared;
    if (open == null) {
      return "A closed lab";
    }
    String brokers = Words.count(open.cluster().brokers().ids().size(), "broker");
    return "A lab with " + brokers + " on " + open.cluster().backend().name();
  }
}
