package io.offsetlab.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.Node;

/** Kafka's LeaveGroup request, version 0, written by hand. */
final class LeaveGroup {
  private static final short API_KEY = 13;
  private static final short NO_ERROR = 0;
  private static final short UNKNOWN_MEMBER = 25;
  private static final int LIMIT_MILLIS = 2500;

  private LeaveGroup() {}

  /** Returns true if the member is no longer in the group. */
  static boolean send(Node coordinator, String group, String memberId) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(coordinator.host(), coordinator.port()), LIMIT_MILLIS);
      socket.setSoTimeout(LIMIT_MILLIS);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream request = new DataOutputStream(bytes);
      request.writeShort(API_KEY);
      request.writeShort(0); // version
      request.writeInt(0); // correlation id
      for (String field : List.of("offsetlab", group, memberId)) {
        byte[] text = field.getBytes(UTF_8);
        request.writeShort(text.length);
        request.write(text);
      }
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + bytes.size()).putInt(bytes.size());
      socket.getOutputStream().write(frame.put(bytes.toByteArray()).array());
      DataInputStream response = new DataInputStream(socket.getInputStream());
      response.readLong(); // length and correlation id
      short error = response.readShort();
      return error == NO_ERROR || error == UNKNOWN_MEMBER;
    } catch (IOException e) {
      return false;
    }
  }
}
