package dev.pannier.source.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A file as it was when its folder was listed. Two are equal while the file has not changed. */
public record DroppedFile(Path path, long size, Instant modified, @Nullable Object identity) {
  /** The regular file at the path now, or null. */
  static @Nullable DroppedFile at(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return file.isRegularFile()
          ? new DroppedFile(path, file.size(), file.lastModifiedTime().toInstant(), file.fileKey())
          : null;
    } catch (IOException gone) {
      return null;
    }
  }

  public String name() {
    return path.getFileName().toString();
  }

  boolean isUnchanged() {
    return equals(at(path));
  }
}
