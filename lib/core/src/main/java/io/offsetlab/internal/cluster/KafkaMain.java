package io.offsetlab.internal.cluster;

import io.offsetlab.internal.support.LeanMain;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The main class of a broker's or tool's JVM. It ends the JVM when standard input closes, so that
 * none outlives the lab. Kafka's server classes are reached by name: only this JVM has them.
 */
public final class KafkaMain {
  static final String BROKER = "broker";

  private KafkaMain() {}

  /** Takes "broker CONFIG CLUSTER_ID", or the class name of a tool and its arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Thread watcher = new Thread(KafkaMain::haltWhenInputCloses, "offsetlab-lifeline");
    watcher.setDaemon(true);
    watcher.start();
    if (args[0].equals(BROKER)) {
      // Formatting here saves starting a second JVM.
      String[] format = {
        "format", "--ignore-formatted", "--config", args[1], "--cluster-id=" + args[2]
      };
      Class.forName("kafka.tools.StorageTool")
          .getMethod("execute", String[].class, PrintStream.class)
          .invoke(null, format, System.out);
      LeanMain.runMain("kafka.Kafka", args[1]);
    } else {
      LeanMain.runMain(args);
    }
  }

  private static void haltWhenInputCloses() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println(e);
    }
    Runtime.getRuntime().halt(1);
  }
}
