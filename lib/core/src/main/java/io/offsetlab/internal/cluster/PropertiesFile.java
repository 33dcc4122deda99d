package io.offsetlab.internal.cluster;

import io.offsetlab.internal.support.Folders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Writes settings for a Kafka process to read. The folder must be the lab's private one. */
final class PropertiesFile {
  private PropertiesFile() {}

  static void write(Path file, Map<String, String> settings) {
    Properties properties = new Properties();
    properties.putAll(settings);
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      properties.store(out, null);
    } catch (IOException e) {
      throw Folders.cannotWrite(file, e);
    }
  }
}
