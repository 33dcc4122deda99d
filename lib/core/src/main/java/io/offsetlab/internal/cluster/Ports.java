package io.offsetlab.internal.cluster;

import io.offsetlab.LabException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Loopback ports. */
public final class Ports {
  static final String HOST = "127.0.0.1";

  private Ports() {}

  static ServerSocket listen() {
    try {
      return new ServerSocket(0, 50, InetAddress.getByName(HOST));
    } catch (IOException e) {
      throw new LabException("Cannot listen on " + HOST + ": " + e.getMessage(), e);
    }
  }

  /** A port that was free a moment ago. Whoever binds it must be ready to find it taken. */
  public static int free() {
    try (ServerSocket socket = listen()) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean accepts(int port) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(HOST, port), 500);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
