package io.offsetlab;

import java.util.List;

/** One of a lab's brokers. Whatever is left broken is mended before the next experiment. */
public final class Broker {
  private final Lab lab;
  private final int id;

  Broker(Lab lab, int id) {
    this.lab = lab;
    this.id = id;
  }

  /** The broker's id, which counts from 1. */
  public int id() {
    return id;
  }

  /** SIGKILL. Returns once the process is gone. */
  public void kill() {
    lab.sharedCluster().claimBrokers().kill(id);
  }

  /** SIGSTOP: it keeps its connections and answers nothing, as in a long garbage collection. */
  public void pause() {
    lab.sharedCluster().claimBrokers().pause(id);
  }

  /** Lets a paused broker go on. */
  public void resume() {
    lab.sharedCluster().claimBrokers().resume(id);
  }

  /** Kills it if it is alive, starts it on the same port and data, and returns once it serves. */
  public void restart() {
    lab.sharedCluster().claimBrokers().restart(List.of(id));
  }

  @Override
  public String toString() {
    return "broker " + id;
  }
}
