package dev.pannier.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a file that keeps out other threads and other processes, and that a process drops when
 * it ends.
 */
public final class LockFile implements AutoCloseable {
  /** Closing any channel to a file drops the process's lock on it, so only its holder opens one. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  /** Waits shorter than this are ordinary, and not worth a word. */
  private static final int QUIET_PAUSES = 10;

  private final Path path;
  private @Nullable FileChannel channel;

  private LockFile(Path path) {
    this.path = path;
  }

  /**
   * Waits for the lock.
   *
   * @param onWait run once, if the wait is more than a moment
   */
  public static LockFile lock(Path file, Runnable onWait) throws IOException {
    for (long pauses = 0; ; pauses++) {
      LockFile lock = tryLock(file);
      if (lock != null) {
        return lock;
      }
      if (pauses == QUIET_PAUSES) {
        onWait.run();
      }
      pause();
    }
  }

  /** Null if the lock is taken. */
  public static @Nullable LockFile tryLock(Path file) throws IOException {
    Path folder = Files.createDirectories(requireNonNull(file.getParent())).toRealPath();
    LockFile lock = new LockFile(folder.resolve(file.getFileName()));
    if (!HELD_HERE.add(lock.path)) {
      return null;
    }
    boolean locked = false;
    try {
      lock.channel =
          FileChannel.open(lock.path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = lock.channel.tryLock() != null;
      return locked ? lock : null;
    } finally {
      if (!locked) {
        lock.close();
      }
    }
  }

  /** Waits between two tries at a file that another process holds. */
  public static void pause() throws InterruptedIOException {
    Threads.sleep(Duration.ofMillis(20), stopped -> new InterruptedIOException());
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        Uncheck.run(channel::close);
      }
    } finally {
      HELD_HERE.remove(path);
    }
  }
}
