package io.offsetlab;

/**
 * Something done to Kafka in the course of a run, such as {@code stage -> stage.deleteGroup()}. It
 * runs in your own JVM, not in the child.
 */
@FunctionalInterface
public interface Step {
  /** Does the step. An exception that it throws ends the run with a LabException. */
  void run(Stage stage) throws Exception;
}
