package io.offsetlab.bench;

import io.offsetlab.Lab;
import java.util.concurrent.ExecutionException;

/** Starts a lab with so many brokers, and writes one record. */
public final class LabStart {
  private LabStart() {}

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    int brokers = Integer.parseInt(args[0]);
    try (Lab lab = Lab.start(brokers)) {
      FirstRecord.write(lab.bootstrapServers(), brokers);
    }
  }
}
