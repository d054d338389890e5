package dev.pannier.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrivateFolderTest {
  @TempDir Path folder;

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @ParameterizedTest
  @EnumSource
  void aProjectsDataIsForItsOwnerAlone(TestWarehouse warehouse) throws IOException {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id");
    // More than the spool keeps in memory, so that PostgreSQL needs the folder too.
    project.drop("t", "1.csv", "id,n\n1," + "x".repeat(100_000) + "\n,2\n");
    project.expect(3, "run");
    assertThat(permissions(folder.resolve("data"))).isEqualTo("rwx------");
  }

  @Test
  void aFolderThatExistsKeepsItsPermissions() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-x---"));
    assertThat(permissions(PrivateFolder.create(folder))).isEqualTo("rwxr-x---");
  }

  @Test
  void aFileSystemWithoutPermissionsGetsItsFolder() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
      assertThat(Files.isDirectory(PrivateFolder.create(zip.getPath("/project/data")))).isTrue();
    }
  }
}
