package io.offsetlab.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one thing. */
final class Samples {
  private final String format;
  private final List<Double> values = new ArrayList<>();

  Samples(String format) {
    this.format = format;
  }

  void add(double value) {
    values.add(value);
  }

  void time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    add((System.nanoTime() - start) / 1e9);
  }

  private double median() {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  void reportAtMost(String measure, Samples peer, String peerName, double target) {
    report(measure, peer, peerName, target, " or less", median() / peer.median() <= target);
  }

  void reportAtLeast(String measure, Samples peer, String peerName, double target) {
    report(measure, peer, peerName, target, " or more", median() / peer.median() >= target);
  }

  private void report(
      String measure, Samples peer, String peerName, double target, String direction, boolean met) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s: %s | %.3g | %.2g%s: %s |%n",
        measure,
        this,
        peerName,
        peer,
        median() / peer.median(),
        target,
        direction,
        met ? "met" : "missed");
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, format, median());
  }
}
