package io.offsetlab.internal.cluster;

import java.util.Map;

/** Someone else's cluster. The lab breaks nothing there. */
public record ExistingBackend(Map<String, String> connection) implements Backend {
  @Override
  public String name() {
    return "an existing cluster";
  }

  @Override
  public boolean isOwn() {
    return false;
  }

  @Override
  public void close() {}

  /** Without the settings, which hold credentials. */
  @Override
  public String toString() {
    return name();
  }
}
