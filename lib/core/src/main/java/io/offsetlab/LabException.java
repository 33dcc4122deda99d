package io.offsetlab;

import org.jspecify.annotations.Nullable;

/** The lab could not do what was asked. The message names the cause and the next step. */
public final class LabException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message gives the cause and the next step. */
  public LabException(String message) {
    super(message);
  }

  /** With the exception that led to it, if there is one. */
  public LabException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
