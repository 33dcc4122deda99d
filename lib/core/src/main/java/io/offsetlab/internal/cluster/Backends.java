package io.offsetlab.internal.cluster;

import static java.util.stream.Collectors.joining;

import io.offsetlab.LabException;
import io.offsetlab.internal.support.Ports;
import java.net.BindException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.IntSupplier;
import org.apache.kafka.common.config.types.Password;

/** Chooses and starts a back end. */
public final class Backends {
  private static final String SETTING = "OFFSETLAB_BACKEND";
  private static final String CONNECTION_KEY =
      "bootstrap\\.servers|client\\.dns\\.lookup|(security|sasl|ssl)\\..*|config\\.providers.*";
  private static final int PORT_ATTEMPTS = 3;

  private Backends() {}

  /** The system property offsetlab.backend, or else the variable OFFSETLAB_BACKEND, or "local". */
  public static String configured() {
    String name =
        System.getProperty("offsetlab.backend", Objects.toString(System.getenv(SETTING), ""));
    return name.isBlank() ? "local" : name.strip().toLowerCase(Locale.ROOT);
  }

  public static Cluster start(ClusterSpec spec, String backend) {
    return switch (backend) {
      case "local" -> local(spec, Ports::free);
      case "testcontainers" -> Cluster.start(workspace -> containers(spec), spec.brokers());
      default ->
          throw new IllegalArgumentException(
              "There is no back end \"%s\". Set %s to local or testcontainers."
                  .formatted(backend, SETTING));
    };
  }

  /** A port may be taken between being chosen and being bound, and then all are chosen again. */
  public static Cluster local(ClusterSpec spec, IntSupplier freePorts) {
    for (int attempt = 1; ; attempt++) {
      try {
        return Cluster.start(
            workspace -> LocalBackend.start(spec, workspace, freePorts), spec.brokers());
      } catch (LabException e) {
        if (attempt == PORT_ATTEMPTS
            || !String.valueOf(e.getMessage()).contains(BindException.class.getName())) {
          throw e;
        }
      }
    }
  }

  private static Backend containers(ClusterSpec spec) {
    try {
      Class.forName(
          "org.testcontainers.kafka.KafkaContainer", false, Backends.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LabException(
          "The testcontainers back end needs org.testcontainers:testcontainers-kafka 2.0.5 on the"
              + " classpath. Add it, or unset %s.".formatted(SETTING),
          e);
    }
    return ContainerBackend.start(spec);
  }

  /** Of a client's properties, those that say where the cluster is and how to log in. */
  public static Map<String, String> connection(Map<?, ?> clientProperties) {
    Map<Object, Object> all = new HashMap<>(clientProperties);
    if (clientProperties instanceof Properties properties) {
      properties.stringPropertyNames().forEach(k -> all.putIfAbsent(k, properties.getProperty(k)));
    }
    Map<String, String> connection = new HashMap<>();
    all.keySet().removeIf(key -> !key.toString().matches(CONNECTION_KEY));
    all.forEach((key, value) -> connection.put(key.toString(), text(value)));
    if (connection.getOrDefault("bootstrap.servers", "").isBlank()) {
      throw new IllegalArgumentException(
          "The client properties have no bootstrap.servers. Add the cluster's address, as"
              + " host:port.");
    }
    return connection;
  }

  private static String text(Object value) {
    if (value instanceof Collection<?> list) {
      return list.stream().map(Backends::text).collect(joining(","));
    }
    if (value instanceof Password password) {
      return password.value();
    }
    return value instanceof Class<?> type ? type.getName() : value.toString();
  }

  public static Cluster connect(Map<String, String> connection) {
    return Cluster.start(workspace -> new ExistingBackend(connection), 0);
  }
}
