package dev.pannier.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All listing, moving and deleting in a drop folder, its archive and its `failed/`. */
record FolderStorage(Path root) {
  private static final Duration SET_BACK = Duration.ofDays(1);

  /** The entries of a directory: none if it is missing. */
  List<Path> list(Path directory) throws IOException {
    if (!isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  /** The regular file at the path now, or null. */
  @Nullable ListedFile describe(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        return null;
      }
      FileTime changed =
          path.getFileSystem().supportedFileAttributeViews().contains("unix")
              ? (FileTime) Files.getAttribute(path, "unix:ctime")
              : file.lastModifiedTime();
      Instant modified = file.lastModifiedTime().toInstant();
      return new ListedFile(path, file.size(), modified, changed.toInstant(), file.fileKey());
    } catch (IOException gone) {
      return null;
    }
  }

  boolean isUnchanged(ListedFile file) {
    return file.equals(describe(file.path()));
  }

  /** Cheaper than {@link #describe}, but false for a name that is not UTF-8. */
  boolean isLongerThan(Path file, long bytes) {
    return file.toFile().length() > bytes;
  }

  boolean exists(Path path, LinkOption... links) {
    return Files.exists(path, links);
  }

  boolean isDirectory(Path path) {
    return Files.isDirectory(path);
  }

  boolean isLink(Path path) {
    return Files.isSymbolicLink(path);
  }

  boolean isLinkOut(Path path) throws IOException {
    return isLink(path) && !path.toRealPath().startsWith(root.toRealPath());
  }

  /** Fails if the place is taken. */
  void move(Path file, Path place) throws IOException {
    Files.createDirectories(requireNonNull(place.getParent()));
    Files.move(file, place);
  }

  String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  void write(Path file, String text) throws IOException {
    Files.writeString(file, text);
  }

  boolean delete(Path path) throws IOException {
    return Files.deleteIfExists(path);
  }

  /** Renaming sets a file's change time, and leaves its modified time alone. */
  Instant renamedAt(Path file) throws IOException {
    return ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
        .toInstant();
  }

  /** FAT and some shares give the modified time for the change time, which only a trial shows. */
  boolean hasChangeTimes() {
    try {
      Path trial = Files.createTempFile(root, ".pannier", ".tmp");
      try {
        Files.setLastModifiedTime(trial, FileTime.from(Instant.now().minus(SET_BACK)));
        ListedFile file = describe(trial);
        return file != null && file.changed().isAfter(file.modified());
      } finally {
        delete(trial);
      }
    } catch (IOException unknown) {
      return false;
    }
  }
}
