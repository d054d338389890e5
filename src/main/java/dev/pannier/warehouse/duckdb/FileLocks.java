package dev.pannier.warehouse.duckdb;

import static java.util.Objects.requireNonNull;

import dev.pannier.io.PrivateFolder;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Locks that the operating system holds on files in a folder, and drops when the process ends. */
final class FileLocks {
  /** Closing any channel to a file drops the process's lock on it, so only its holder opens one. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  /** Waits shorter than this are ordinary, and not worth a word. */
  private static final int QUIET_PAUSES = 10;

  private final Path folder;

  FileLocks(Path folder) {
    this.folder = folder;
  }

  Warehouse.Lock lock(String name, Runnable onWait) {
    for (long pauses = 0; ; pauses++) {
      Warehouse.Lock lock = tryLock(name);
      if (lock != null) {
        return lock;
      }
      if (pauses == QUIET_PAUSES) {
        onWait.run();
      }
      pause();
    }
  }

  boolean isTaken(String name) {
    try (Warehouse.Lock lock = tryLock(name)) {
      return lock == null;
    }
  }

  private Warehouse.@Nullable Lock tryLock(String name) {
    try {
      PrivateFolder.create(requireNonNull(folder.getParent()));
      Path path = Files.createDirectories(folder).toRealPath().resolve(name + ".lock");
      if (!HELD_HERE.add(path)) {
        return null;
      }
      FileChannel channel = null;
      boolean locked = false;
      try {
        FileChannel opened =
            FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        channel = opened;
        locked = opened.tryLock() != null;
        return locked ? () -> unlock(path, opened) : null;
      } finally {
        if (!locked) {
          unlock(path, channel);
        }
      }
    } catch (IOException e) {
      throw new WarehouseFailure(
          "cannot write beside the warehouse, in "
              + folder
              + ": "
              + e
              + ". Make that folder writable.",
          e);
    }
  }

  private static void unlock(Path path, @Nullable FileChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD_HERE.remove(path);
    }
  }

  static void pause() {
    try {
      Thread.sleep(20);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WarehouseFailure("stopped while waiting for the warehouse", e);
    }
  }
}
