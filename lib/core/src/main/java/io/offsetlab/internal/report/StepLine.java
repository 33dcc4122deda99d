package io.offsetlab.internal.report;

import java.util.ArrayList;
import java.util.List;

/** The points of a line that holds each value until the next, thinned to what a chart can show. */
final class StepLine {
  private static final int STEPS_ACROSS = 1500;

  private final double left;
  private final double right;
  private final List<Double> xs = new ArrayList<>();
  private final List<Double> ys = new ArrayList<>();

  /** Only what lies between these times is kept. */
  StepLine(double left, double right) {
    this.left = left;
    this.right = right;
  }

  /** From {@code time} on, the line stands at {@code value}. */
  void step(double time, double value) {
    if (time > right) {
      return;
    }
    double x = Math.max(left, time);
    int last = xs.size() - 1;
    if (last >= 1 && x - xs.get(last) < (right - left) / STEPS_ACROSS) {
      ys.set(last, value);
      return;
    }
    if (last >= 0) {
      add(x, ys.get(last));
    }
    add(x, value);
  }

  /** Carries the last value on to {@code time}. */
  StepLine until(double time) {
    if (!isEmpty() && Math.min(time, right) > xs.get(xs.size() - 1)) {
      add(Math.min(time, right), ys.get(ys.size() - 1));
    }
    return this;
  }

  private void add(double x, double y) {
    xs.add(x);
    ys.add(y);
  }

  boolean isEmpty() {
    return xs.isEmpty();
  }

  List<Double> xs() {
    return xs;
  }

  List<Double> ys() {
    return ys;
  }
}
