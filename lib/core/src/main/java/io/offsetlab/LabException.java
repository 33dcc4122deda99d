package io.offsetlab;

import org.jspecify.annotations.Nullable;

/** The lab could not do what was asked. The message names the cause and the next step. */
public final class LabException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public LabException(String message) {
    super(message);
  }

  public LabException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
