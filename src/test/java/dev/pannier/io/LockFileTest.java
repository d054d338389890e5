package dev.pannier.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockFileTest {
  @TempDir Path folder;

  @Test
  void oneThreadHoldsItUnderEveryNameOfItsFolder() throws IOException {
    Path file = folder.resolve("locks/a.lock");
    try (LockFile held = LockFile.lock(file, () -> {})) {
      Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("locks"));
      assertThat(LockFile.tryLock(link.resolve("a.lock"))).isNull();
      try (LockFile other = LockFile.tryLock(link.resolve("b.lock"))) {
        assertThat(other).isNotNull();
      }
    }
    try (LockFile again = LockFile.tryLock(file)) {
      assertThat(again).isNotNull();
    }
  }

  @Test
  void aWaitIsAnnouncedAndEndsWhenTheHolderLetsGo() throws IOException {
    Path file = folder.resolve("a.lock");
    LockFile first = LockFile.lock(file, () -> {});
    try (LockFile second = LockFile.lock(file, first::close)) {
      assertThat(LockFile.tryLock(file)).isNull();
    }
  }

  @Test
  void aFileThatCannotBeOpenedIsNotLeftTaken() throws IOException {
    Path file = Files.createDirectory(folder.resolve("a.lock"));
    assertThatThrownBy(() -> LockFile.tryLock(file)).isInstanceOf(IOException.class);

    Files.delete(file);
    try (LockFile lock = LockFile.tryLock(file)) {
      assertThat(lock).isNotNull();
    }
  }
}
