package dev.pannier.source.file;

import dev.pannier.common.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A file's SHA-256, worked out on a thread of its own. */
final class Fingerprint implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final FutureTask<String> task;

  Fingerprint(Path file) {
    task = new FutureTask<>(() -> of(file));
    Thread thread = new Thread(task, "fingerprint");
    thread.setDaemon(true);
    thread.start();
  }

  private static String of(Path file) throws IOException, NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream input = Files.newInputStream(file)) {
      for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
        digest.update(buffer, 0, length);
        if (Thread.currentThread().isInterrupted()) {
          throw new java.io.InterruptedIOException();
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  String await() throws IOException {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while reading", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException unreadable) {
        throw unreadable;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  @Override
  public void close() {
    task.cancel(true);
  }
}
