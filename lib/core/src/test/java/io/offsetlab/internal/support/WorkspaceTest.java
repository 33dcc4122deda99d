package io.offsetlab.internal.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsetlab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every lab, whatever its back end, begins by creating a workspace. */
@Isolated("Changes system properties")
class WorkspaceTest {
  private final String system = System.getProperty("os.name");
  private final String temporary = System.getProperty("java.io.tmpdir");

  @TempDir Path folder;

  @BeforeEach
  void useAnEmptyTemporaryFolder() {
    System.setProperty("java.io.tmpdir", folder.toString());
  }

  @AfterEach
  void restoreProperties() {
    System.setProperty("os.name", system);
    System.setProperty("java.io.tmpdir", temporary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Windows 11", "Windows Server 2022"})
  void windowsIsRefusedBeforeAnythingIsWrittenOrDeleted(String name) throws IOException {
    Path abandoned = Files.createDirectory(folder.resolve("offsetlab-0-abandoned"));
    Files.createFile(abandoned.resolve("owner.lock"));
    System.setProperty("os.name", name);
    assertThatThrownBy(() -> Workspace.create().close())
        .isInstanceOf(LabException.class)
        .hasMessageContainingAll("Windows", "WSL 2");
    assertThat(Folders.list(folder)).containsExactly(abandoned);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Linux", "Mac OS X", "Darwin"})
  void otherSystemsGetAFolder(String name) {
    System.setProperty("os.name", name);
    try (Workspace workspace = Workspace.create()) {
      assertThat(Folders.list(folder)).containsExactly(workspace.folder());
    }
  }
}
