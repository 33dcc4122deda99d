package io.offsetlab.programs;

import io.offsetlab.Lab;

/** A JVM that starts a lab and closes it again. */
public final class Starter {
  private Starter() {}

  public static void main(String[] args) {
    Lab.start().close();
  }
}
