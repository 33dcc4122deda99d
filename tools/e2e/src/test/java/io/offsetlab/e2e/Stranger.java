package io.offsetlab.e2e;

import io.offsetlab.internal.support.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Someone who is not root and has nothing installed or cached. Unless the tests run as root, that
 * is their own user in a new home.
 */
record Stranger(Path home) {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final String ID = "54321";

  /** Clones the checkout's last commit. */
  Path cloneTo(Path folder) {
    Shell.run(
            Shell.CHECKOUT,
            "git",
            "clone",
            "--quiet",
            Shell.CHECKOUT.toUri().toString(),
            folder.toString())
        .succeeded();
    own(folder);
    return folder;
  }

  void own(Path folder) {
    Folders.create(folder);
    if (ROOT) {
      Shell.run(folder, "chown", "-R", ID + ":" + ID, ".").succeeded();
    }
  }

  /** With a bare PATH and no JAVA_HOME, as in a shell where conda was never activated. */
  ProcessBuilder command(Path folder, String... command) {
    List<String> all =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=" + ID, "--regid=" + ID, "--clear-groups")
                : List.of());
    all.addAll(List.of(command));
    ProcessBuilder builder = new ProcessBuilder(all).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> !name.matches("(?i).*(proxy|cert|_ca_).*"));
    String conda = Shell.onPath("micromamba").map(file -> file.getParent() + ":").orElse("");
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                home.toString(),
                "USER",
                "stranger",
                "LANG",
                "C.UTF-8",
                "PATH",
                conda + "/usr/bin:/bin:/usr/sbin"));
    return builder;
  }

  /** Puts a command on a network of its own that has only loopback. */
  static ProcessBuilder offline(ProcessBuilder command) {
    command
        .command()
        .addAll(
            0,
            List.of(
                "unshare",
                ROOT ? "--net" : "-rn",
                "sh",
                "-c",
                "ip link set lo up && exec \"$@\"",
                "offline"));
    return command;
  }

  static boolean canGoOffline() {
    return Shell.onPath("unshare").isPresent()
        && Shell.run(offline(new ProcessBuilder("true"))).status() == 0;
  }
}
