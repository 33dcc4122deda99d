package io.offsetlab.internal.wire;

import static java.util.stream.Collectors.joining;

import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Ports;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A loopback proxy in front of each broker. A producer that starts from {@link #addresses()} stays
 * on it, because the brokers advertise the proxy's ports on that listener.
 */
public final class FaultyNetwork implements AutoCloseable {
  private final List<ServerSocket> entrances = new ArrayList<>();
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private volatile Supplier<Optional<FaultSpec>> rule = Optional::empty;

  /** Starts to proxy a broker's port, and returns the port that leads to it. */
  public int addRoute(int brokerPort) {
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

  /** From now on, counts Produce requests, and gives {@code onFire} each fired fault's index. */
  public void apply(List<FaultSpec> faults, java.util.function.IntConsumer onFire) {
    AtomicLong requests = new AtomicLong();
    rule =
        () -> {
          long request = requests.incrementAndGet();
          for (int i = 0; i < faults.size(); i++) {
            FaultSpec fault = faults.get(i);
            if (fault.action().isNetwork()
                && (fault.at() == request || (fault.everyTime() && fault.at() < request))) {
              onFire.accept(i);
              return Optional.of(fault);
            }
          }
          return Optional.empty();
        };
  }

  /** True once the brokers have dealt with everything that a closed producer sent. */
  public boolean isDrained() {
    return connections.isEmpty();
  }

  /** Closes every connection and forgets the rule. */
  public void reset() {
    rule = Optional::empty;
    connections.forEach(ProxiedConnection::close);
  }

  @Override
  public void close() {
    entrances.forEach(ProxiedConnection::closeQuietly);
    reset();
  }
}
