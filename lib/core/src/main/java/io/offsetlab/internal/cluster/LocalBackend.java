package io.offsetlab.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.ClassArchive;
import io.offsetlab.internal.support.Ports;
import io.offsetlab.internal.support.Workspace;
import io.offsetlab.internal.wire.BrokerLinks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * Brokers as child JVMs, in KRaft mode, on loopback. One broker is a combined node. Three get a
 * separate controller, so that any of them may be down at once, and reach it and each other through
 * {@link BrokerLinks}.
 */
public final class LocalBackend implements Backend {
  private static final int CONTROLLER_ID = 100;
  private static final String LAB_USER = "offsetlab";
  private static final String LOGIN_MODULE =
      "org.apache.kafka.common.security.plain.PlainLoginModule required";

  private final ClusterSpec spec;
  private final String clusterId = Uuid.randomUuid().toString();
  private final String password = UUID.randomUUID().toString();
  private final ClassArchive archive = new ClassArchive(KafkaJars.all());
  private final Map<Integer, KafkaProcess> nodes = new TreeMap<>();
  private final List<Integer> clientPorts = new ArrayList<>();
  private final BrokerLinks links = new BrokerLinks();

  private LocalBackend(ClusterSpec spec) {
    this.spec = spec;
  }

  /** Returns once every broker's port accepts connections. */
  static LocalBackend start(ClusterSpec spec, Workspace workspace, IntSupplier freePorts) {
    LocalBackend backend = new LocalBackend(spec);
    try {
      backend.launch(workspace.newFolder("cluster"), freePorts);
      return backend;
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  private void launch(Path folder, IntSupplier freePorts) {
    boolean combined = spec.brokers() == 1;
    int controllerPort = freePorts.getAsInt();
    String controller = listener("CONTROLLER", controllerPort);
    int voterPort = combined ? controllerPort : links.entranceTo(CONTROLLER_ID, controllerPort);
    String voters = (combined ? 1 : CONTROLLER_ID) + "@" + Ports.HOST + ":" + voterPort;
    if (!combined) {
      Map<String, String> config = config(CONTROLLER_ID, "controller", voters);
      config.put("listeners", controller);
      config.put("advertised.listeners", listener("CONTROLLER", voterPort));
      addNode(CONTROLLER_ID, "The controller", folder.resolve("controller"), config);
    }
    for (int id = 1; id <= spec.brokers(); id++) {
      int clientPort = freePorts.getAsInt();

      int internalPort = freePorts.getAsInt();
      String client = listener("CLIENT", clientPort) + ",";
      Map<String, String> config = config(id, combined ? "broker,controller" : "broker", voters);
      config.put(
          "listeners",
          client + listener("INTERNAL", internalPort) + (combined ? "," + controller : ""));
      config.put(
          "advertised.listeners",
          client
              + listener("INTERNAL", combined ? internalPort : links.entranceTo(id, internalPort)));
      addNode(id, "Broker " + id, folder.resolve("broker-" + id), config);
      clientPorts.add(clientPort);
    }
    nodes.values().forEach(KafkaProcess::launch);
    loadClientMeanwhile();
    // Not left to the client, whose attempts to connect would take the cores that the brokers need.
    Await.until(
        "Kafka to start: " + nodes.values(),
        Cluster.START_LIMIT,
        () -> {
          checkAlive();
          return clientPorts.stream().allMatch(Ports::accepts);
        });
  }

  private void addNode(int id, String name, Path folder, Map<String, String> config) {
    nodes.put(id, new KafkaProcess(name, folder, clusterId, archive, config));
  }

  /** A JVM's first client takes about half a second to load, which can pass while brokers boot. */
  private void loadClientMeanwhile() {
    try (LabClients clients = new LabClients(this)) {
      clients.admin();
    }
    ApiKeys.API_VERSIONS.latestVersion();
    Errors.NONE.code();
  }

  private static String listener(String name, int port) {
    return name + "://" + Ports.HOST + ":" + port;
  }

  private Map<String, String> config(int id, String roles, String voters) {
    Map<String, String> config = spec.tuning();
    String protocol = spec.users().isEmpty() ? "PLAINTEXT" : "SASL_PLAINTEXT";
    if (!spec.users().isEmpty()) {
      StringBuilder login = new StringBuilder(LOGIN_MODULE + user(LAB_USER, password));
      spec.users().forEach((name, secret) -> login.append(user(name, secret)));
      config.put("listener.name.client.plain.sasl.jaas.config", login + ";");

      config.put("sasl.enabled.mechanisms", "PLAIN");
      config.put(
          "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    }
    config.putAll(spec.brokerConfig());
    // The brokers talk among themselves without a login, and so as ANONYMOUS.
    config.merge(
        "super.users", "User:" + LAB_USER + ";User:ANONYMOUS", (own, labs) -> own + ";" + labs);
    config.put("node.id", Integer.toString(id));
    config.put("process.roles", roles);
    config.put("controller.quorum.voters", voters);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("inter.broker.listener.name", "INTERNAL");
    config.put(
        "listener.security.protocol.map",
        "CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT,CLIENT:" + protocol);
    return config;
  }

  private static String user(String name, String password) {
    return " user_" + name + "=" + quoted(password);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  @Override
  public String name() {
    return "child JVMs";
  }

  @Override
  public Map<String, String> connection() {
    Map<String, String> connection = new HashMap<>();
    List<String> addresses = clientPorts.stream().map(port -> Ports.HOST + ":" + port).toList();
    connection.put("bootstrap.servers", String.join(",", addresses));
    if (!spec.users().isEmpty()) {
      connection.put("security.protocol", "SASL_PLAINTEXT");
      connection.put("sasl.mechanism", "PLAIN");
      connection.put(
          "sasl.jaas.config",
          LOGIN_MODULE + " username=" + quoted(LAB_USER) + " password=" + quoted(password) + ";");
    }
    return connection;
  }

  @Override
  public void kill(int broker) {
    node(broker).kill();
  }

  @Override
  public void pause(int broker) {
    node(broker).pause();
  }

  @Override
  public void resume(int broker) {
    node(broker).resume();
  }

  @Override
  public void relaunch(int broker) {
    node(broker).launch();
  }

  @Override
  public void isolate(int broker) {
    if (nodes.size() == 1) {
      throw new LabException(
          "This lab's one broker is its own controller, so there is no link to cut. Use"
              + " Lab.start(3).");
    }
    nodes.keySet().stream()
        .filter(other -> other != broker)
        .forEach(other -> links.cut(broker, other));
  }

  @Override
  public void cut(int one, int other) {
    links.cut(one, other);
  }

  @Override
  public void healLinks() {
    links.heal();
  }

  @Override
  public void checkAlive() {
    for (KafkaProcess node : nodes.values()) {
      if (node.diedUnasked()) {
        throw new LabException(node.obituary());
      }
    }
  }

  @Override
  public Set<Integer> diedUnasked() {
    return nodes.keySet().stream().filter(id -> node(id).diedUnasked()).collect(Collectors.toSet());
  }

  @Override
  public boolean allowsProxy() {
    return true;
  }

  @Override
  public Optional<Path> logDirectory(int broker) {
    return Optional.of(node(broker).logDirectory());
  }

  private KafkaProcess node(int id) {
    return requireNonNull(nodes.get(id));
  }

  @Override
  public boolean hasClusterId(String id) {
    return id.equals(clusterId);
  }

  @Override
  public void close() {
    nodes.values().forEach(KafkaProcess::close);
    links.close();
  }

  /** Builds the brokers' class-data archive, if their classes are listed and there is none. */
  public static void buildArchive() {
    new ClassArchive(KafkaJars.all()).build();
  }
}
