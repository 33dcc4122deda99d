package io.offsetlab.internal.wire;

import io.offsetlab.internal.plan.FaultSpec;
import io.offsetlab.internal.plan.FaultSpec.Action;
import io.offsetlab.internal.support.Jvm;
import io.offsetlab.internal.support.Ports;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One client's connection through the proxy, frame by frame. Before it breaks the connection it
 * lets the responses to earlier requests through, so that a fault touches exactly the request it
 * names.
 */
final class ProxiedConnection {
  private static final short PRODUCE = 0;
  private static final short FIRST_FLEXIBLE_PRODUCE = 9;
  private static final int LARGEST_FRAME = 100 << 20;

  private record Request(ByteBuffer frame, boolean expectsResponse, Optional<FaultSpec> fault) {
    boolean meets(Action action) {
      return fault.filter(each -> each.action() == action).isPresent();
    }

    /** With acks=0 nothing is awaited, so a dropped request or response goes unnoticed. */
    boolean breaksConnection() {
      return meets(Action.CUT)
          || (expectsResponse && (meets(Action.DROP_REQUEST) || meets(Action.DROP_RESPONSE)));
    }
  }

  private final Socket client;
  private final Socket broker = new Socket();
  private final Supplier<Optional<FaultSpec>> rule;
  private final Consumer<ProxiedConnection> onClose;

  /** Bounded, so that a producer that never waits still feels the broker's pace. */
  private final BlockingQueue<Optional<Request>> requests = new ArrayBlockingQueue<>(64);

  private final CountDownLatch cut = new CountDownLatch(1);
  private int unanswered;
  private volatile boolean dropNextResponse;

  ProxiedConnection(
      Socket client, Supplier<Optional<FaultSpec>> rule, Consumer<ProxiedConnection> onClose) {
    this.client = client;
    this.rule = rule;
    this.onClose = onClose;
  }

  void start(int brokerPort) {
    try {
      broker.connect(Ports.loopback(brokerPort), 1000);
      broker.setTcpNoDelay(true);
      client.setTcpNoDelay(true);
    } catch (IOException brokerIsDown) {
      close();
      return;
    }
    pump("requests", this::readRequests);
    pump("forward", this::forwardRequests);
    pump("responses", this::forwardResponses);
  }

  private interface Pump {
    void run() throws IOException, InterruptedException;
  }

  private void pump(String name, Pump pump) {
    Jvm.daemon(
        "proxy-" + name,
        () -> {
          try {
            pump.run();
          } catch (IOException | InterruptedException eitherSideClosed) {
            close();
          }
        });
  }

  private void readRequests() throws InterruptedException {
    try {
      DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
      while (true) {
        Request request = judge(readFrame(in));
        if (request.meets(Action.CUT)) {
          cut.countDown();
        }
        enqueue(Optional.of(request));
        if (request.breaksConnection()) {
          return;
        }
      }
    } catch (IOException clientClosed) {
      enqueue(Optional.empty());
    }
  }

  private void enqueue(Optional<Request> request) throws InterruptedException {
    boolean queued = false;
    while (!queued && !client.isClosed()) {
      queued = requests.offer(request, 100, TimeUnit.MILLISECONDS);
    }
  }

  private Request judge(ByteBuffer frame) {
    ByteBuffer fields = frame.duplicate().position(Integer.BYTES);
    if (fields.remaining() < Long.BYTES || fields.getShort() != PRODUCE) {
      return new Request(frame, true, Optional.empty());
    }
    boolean flexible = fields.getShort() >= FIRST_FLEXIBLE_PRODUCE;
    fields.getInt(); // correlation id
    skipString(fields); // client id
    if (flexible) {
      fields.get(); // no tagged fields
    }
    // Only a producer without a transactional id, here a null string, can have acks=0.
    boolean transactional = flexible ? fields.get() != 0 : fields.getShort() >= 0;
    return new Request(frame, transactional || fields.getShort() != 0, rule.get());
  }

  private static void skipString(ByteBuffer fields) {
    int length = Math.max(0, fields.getShort());
    fields.position(fields.position() + length);
  }

  private void forwardRequests() throws IOException, InterruptedException {
    for (Optional<Request> next = requests.take(); next.isPresent(); next = requests.take()) {
      Request request = next.get();
      boolean cutWhileHeld =
          request.meets(Action.HOLD)
              && cut.await(request.fault().orElseThrow().length().toNanos(), TimeUnit.NANOSECONDS);
      if (cutWhileHeld || request.breaksConnection()) {
        awaitResponses();
        if (request.meets(Action.DROP_RESPONSE)) {
          dropNextResponse = true;
          send(request);
          return;
        }
        break;
      }
      if (!request.meets(Action.DROP_REQUEST)) {
        send(request);
      }
    }
    // The broker closes its side once it has handled all that came before.
    broker.shutdownOutput();
  }

  private void send(Request request) throws IOException {
    synchronized (this) {
      unanswered += request.expectsResponse() ? 1 : 0;
    }
    write(broker, request.frame());
  }

  private synchronized void awaitResponses() throws InterruptedException {
    while (unanswered > 0 && !client.isClosed()) {
      wait();
    }
  }

  private void forwardResponses() throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(broker.getInputStream()));
    for (ByteBuffer frame = readFrame(in); !dropNextResponse; frame = readFrame(in)) {
      write(client, frame);
      synchronized (this) {
        unanswered--;
        notifyAll();
      }
    }
    close();
  }

  private static void write(Socket socket, ByteBuffer frame) throws IOException {
    socket.getOutputStream().write(frame.array(), frame.arrayOffset(), frame.capacity());
  }

  /** A frame with its four-byte length in front. */
  private static ByteBuffer readFrame(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > LARGEST_FRAME) {
      throw new IOException("Not a Kafka frame");
    }
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + length).putInt(0, length);
    in.readFully(frame.array(), Integer.BYTES, length);
    return frame;
  }

  synchronized void close() {
    closeQuietly(client);
    closeQuietly(broker);
    cut.countDown();
    requests.clear();
    requests.offer(Optional.empty());
    notifyAll();
    onClose.accept(this);
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // It is unusable either way, which is all that was wanted.
    }
  }
}
