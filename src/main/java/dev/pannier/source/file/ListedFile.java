package dev.pannier.source.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when its folder was listed. Two are equal while the file has not changed.
 *
 * @param changed its change time, which no writer can set back; or its modified time, on a file
 *     system that has none
 */
record ListedFile(
    Path path, long size, Instant modified, Instant changed, @Nullable Object identity) {
  /** The regular file at the path now, or null. */
  static @Nullable ListedFile at(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        return null;
      }
      FileTime changed =
          path.getFileSystem().supportedFileAttributeViews().contains("unix")
              ? (FileTime) Files.getAttribute(path, "unix:ctime")
              : file.lastModifiedTime();
      return new ListedFile(
          path,
          file.size(),
          file.lastModifiedTime().toInstant(),
          changed.toInstant(),
          file.fileKey());
    } catch (IOException gone) {
      return null;
    }
  }

  String name() {
    return path.getFileName().toString();
  }

  /** The later of its two times, as exact as the ledger keeps it. */
  Instant lastChange() {
    return (changed.isAfter(modified) ? changed : modified).truncatedTo(ChronoUnit.MICROS);
  }

  boolean isUnchanged() {
    return equals(at(path));
  }
}
