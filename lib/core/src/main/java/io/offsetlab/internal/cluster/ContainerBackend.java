package io.offsetlab.internal.cluster;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import io.offsetlab.LabException;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Ports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.Uuid;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.lifecycle.Startables;

/**
 * Brokers as apache/kafka containers, laid out as the local ones are: one combined node, or three
 * brokers and a controller. Each has a fixed loopback port, which a restart must not change.
 */
final class ContainerBackend implements Backend {
  private static final String IMAGE = "apache/kafka:4.3.1";
  private static final String HEAP = "-Xms64m -Xmx256m";
  private static final int CLIENT_PORT = 9092;
  private static final int CONTROLLER_ID = 100;
  private static final Duration START_LIMIT = Duration.ofMinutes(3);

  private final Network network = Network.newNetwork();
  private final Map<Integer, GenericContainer<?>> nodes = new TreeMap<>();
  private final Set<Integer> paused = ConcurrentHashMap.newKeySet();
  private final List<String> addresses = new ArrayList<>();

  private ContainerBackend() {}

  static Backend start(ClusterSpec spec) {
    if (!spec.users().isEmpty()) {
      throw new LabException(
          "The testcontainers back end cannot turn on SASL users. Use .backend(Lab.Backend.LOCAL)"
              + " for this lab.");
    }
    requireDocker();
    ContainerBackend backend = new ContainerBackend();
    try {
      backend.launch(spec);
      return backend;
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  private static void requireDocker() {
    RuntimeException failure = null;
    try {
      if (DockerClientFactory.instance().isDockerAvailable()) {
        return;
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    throw new LabException(
        "The testcontainers back end needs Docker, and no Docker engine answers. Start Docker and"
            + " then restart this JVM or kernel, or unset OFFSETLAB_BACKEND to run the brokers as"
            + " child JVMs.",
        failure);
  }

  private void launch(ClusterSpec spec) {
    boolean combined = spec.brokers() == 1;
    int voter = combined ? 1 : CONTROLLER_ID;
    Map<String, String> shared = new HashMap<>();
    Map<String, String> settings = spec.tuning();
    settings.putAll(spec.brokerConfig());
    settings.forEach((key, value) -> shared.put(variable(key), value));
    shared.put("CLUSTER_ID", Uuid.randomUuid().toString());
    shared.put("KAFKA_HEAP_OPTS", HEAP);
    shared.put("KAFKA_CONTROLLER_QUORUM_VOTERS", voter + "@" + alias(voter) + ":9094");
    if (!combined) {
      nodes.put(CONTROLLER_ID, controller().withEnv(shared));
    }
    for (int id = 1; id <= spec.brokers(); id++) {
      nodes.put(id, broker(id, combined).withEnv(shared));
    }
    // All at once: a broker is not ready until its controller is.
    Await.result("start the Kafka containers", Startables.deepStart(nodes.values()));
  }

  private GenericContainer<?> controller() {
    GenericContainer<?> controller = new GenericContainer<>(IMAGE);
    controller.withNetwork(network).withNetworkAliases(alias(CONTROLLER_ID));
    return controller.withEnv(
        Map.of(
            "KAFKA_NODE_ID", Integer.toString(CONTROLLER_ID),
            "KAFKA_PROCESS_ROLES", "controller",
            "KAFKA_LISTENERS", "CONTROLLER://:9094",
            "KAFKA_CONTROLLER_LISTENER_NAMES", "CONTROLLER"));
  }

  private KafkaContainer broker(int id, boolean combined) {
    int port = Ports.free();
    addresses.add(Ports.HOST + ":" + port);
    KafkaContainer broker = new KafkaContainer(IMAGE).withStartupTimeout(START_LIMIT);
    broker.withNetwork(network).withNetworkAliases(alias(id));
    PortBinding binding =
        new PortBinding(Binding.bindIpAndPort(Ports.HOST, port), ExposedPort.tcp(CLIENT_PORT));
    broker.withCreateContainerCmdModifier(
        command -> requireNonNull(command.getHostConfig()).withPortBindings(binding));
    broker.withEnv("KAFKA_NODE_ID", Integer.toString(id));
    if (!combined) {
      // KafkaContainer always adds a CONTROLLER listener, which Kafka refuses on a node that is
      // only a broker.
      broker.withEnv("KAFKA_PROCESS_ROLES", "broker");
      broker.withCreateContainerCmdModifier(
          command -> command.withEnv(withoutControllerListener(requireNonNull(command.getEnv()))));
    }
    return broker;
  }

  private static List<String> withoutControllerListener(String[] environment) {
    String listeners = "KAFKA_LISTENERS=PLAINTEXT://:9092,BROKER://:9093";
    return Arrays.stream(environment)
        .map(entry -> entry.startsWith("KAFKA_LISTENERS=") ? listeners : entry)
        .toList();
  }

  private static String alias(int id) {
    return "kafka-" + id;
  }

  /** The image's way of writing a setting as an environment variable. */
  static String variable(String setting) {
    return "KAFKA_"
        + setting.replace("_", "__").replace("-", "___").replace('.', '_').toUpperCase(Locale.ROOT);
  }

  @Override
  public String name() {
    return "Testcontainers";
  }

  @Override
  public Map<String, String> connection() {
    return Map.of("bootstrap.servers", String.join(",", addresses));
  }

  @Override
  public void kill(int broker) {
    if (paused.contains(broker)) {
      resume(broker);
    }
    docker().killContainerCmd(containerId(broker)).exec();
    GenericContainer<?> node = requireNonNull(nodes.get(broker));
    Await.until("broker " + broker + "'s container to stop", START_LIMIT, () -> !node.isRunning());
  }

  @Override
  public void pause(int broker) {
    docker().pauseContainerCmd(containerId(broker)).exec();
    paused.add(broker);
  }

  @Override
  public void resume(int broker) {
    docker().unpauseContainerCmd(containerId(broker)).exec();
    paused.remove(broker);
  }

  @Override
  public void relaunch(int broker) {
    docker().startContainerCmd(containerId(broker)).exec();
  }

  private static DockerClient docker() {
    return DockerClientFactory.instance().client();
  }

  private String containerId(int broker) {
    return requireNonNull(nodes.get(broker)).getContainerId();
  }

  @Override
  public void close() {
    Await.despiteInterrupt(
        () -> {
          List.copyOf(paused).forEach(this::resume);
          nodes.values().forEach(GenericContainer::stop);
          network.close();
        });
  }
}
