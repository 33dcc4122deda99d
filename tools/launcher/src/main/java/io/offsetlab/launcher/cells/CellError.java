package io.offsetlab.launcher.cells;

/** Why a cell did not run to its end. The message is all that the reader is shown. */
public final class CellError extends Exception {
  private static final long serialVersionUID = 1;

  CellError(String message) {
    super(message, null, false, false);
  }
}
