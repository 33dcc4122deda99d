package io.offsetlab.internal.cluster;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.support.Jvm;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A loopback proxy in front of each broker. A producer that starts from {@link #addresses()} stays
 * on it, because the brokers advertise the proxy's ports on that listener.
 */
public final class FaultyNetwork implements AutoCloseable {
  /** What to do with one Produce request. */
  public enum Treatment {
    FORWARD,
    DROP_REQUEST,
    DROP_RESPONSE,
    HOLD,
    CUT
  }

  /** A treatment, and for a hold its length. */
  public record Ruling(Treatment treatment, Duration length) {
    public static final Ruling FORWARD = new Ruling(Treatment.FORWARD, Duration.ZERO);
  }

  private final List<ServerSocket> entrances = new ArrayList<>();
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private volatile Supplier<Ruling> rule = () -> Ruling.FORWARD;

  /** Starts to proxy a broker's port, and returns the port that leads to it. */
  int addRoute(int brokerPort) {
    ServerSocket entrance = Ports.listen();
    entrances.add(entrance);
    Jvm.daemon("proxy", () -> accept(entrance, brokerPort));
    return entrance.getLocalPort();
  }

  private void accept(ServerSocket entrance, int brokerPort) {
    try {
      while (true) {
        ProxiedConnection connection =
            new ProxiedConnection(entrance.accept(), () -> rule.get(), connections::remove);
        connections.add(connection);
        connection.start(brokerPort);
      }
    } catch (IOException labClosed) {
      reset();
    }
  }

  public String addresses() {
    return entrances.stream()
        .map(entrance -> Ports.HOST + ":" + entrance.getLocalPort())
        .collect(joining(","));
  }

  /** From now on, asks {@code newRule} once for each Produce request, in order of arrival. */
  public void ruleBy(Supplier<Ruling> newRule) {
    rule = newRule;
  }

  /** True once the brokers have dealt with everything that a closed producer sent. */
  public boolean isDrained() {
    return connections.isEmpty();
  }

  /** Closes every connection and forgets the rule. */
  public void reset() {
    rule = () -> Ruling.FORWARD;
    connections.forEach(ProxiedConnection::close);
  }

  @Override
  public void close() {
    entrances.forEach(ProxiedConnection::closeQuietly);
    reset();
  }
}
