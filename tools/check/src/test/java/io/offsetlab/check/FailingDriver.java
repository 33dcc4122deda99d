package io.offsetlab.check;

import org.sqlite.JDBC;

/** A JDBC driver that has a thread die as it is loaded. */
public final class FailingDriver extends JDBC {
  public FailingDriver() throws InterruptedException {
    Thread thread =
        new Thread(
            () -> {
              throw new OutOfMemoryError("in another thread, with hunter2");
            });
    thread.start();
    thread.join();
  }
}
