package io.offsetlab.bench;

import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;

/** Starts Kafka's own test kit with so many combined nodes, and writes one record. */
public final class TestKitStart {
  private TestKitStart() {}

  public static void main(String[] args) throws Exception {
    int count = Integer.parseInt(args[0]);
    TestKitNodes nodes =
        new TestKitNodes.Builder()
            .setCombined(true)
            .setNumBrokerNodes(count)
            .setNumControllerNodes(count)
            .build();
    KafkaClusterTestKit cluster = new KafkaClusterTestKit.Builder(nodes).build();
    try {
      cluster.format();
      cluster.startup();
      cluster.waitForReadyBrokers();
      FirstRecord.write(cluster.bootstrapServers(), count);
    } catch (Exception e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    } finally {
      // Its own shutdown is not measured, and with three nodes it can take over a minute.
      Runtime.getRuntime().halt(0);
    }
  }
}
