package dev.pannier.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.config.FileConfig;
import dev.pannier.error.Failure;
import dev.pannier.values.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where files go when they leave a drop folder. Nothing is ever overwritten. */
final class FileArchive {
  private static final String IMPORTED = ".imported";
  private static final String ERROR = ".error.txt";
  private static final int MAX_NAME_BYTES = 255;
  private static final Pattern STAMPED = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d{6}\\.\\d{3}Z");
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmmss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Files archived this close together share a folder, whose name says when that was. */
  private static final Duration SHARING = Duration.ofSeconds(10);

  private final Path folder;
  private final FileConfig.Archive mode;
  private Instant opened = Instant.MIN;

  FileArchive(Path folder, FileConfig.Archive mode) {
    this.folder = folder;
    this.mode = mode;
  }

  /** A free place for a file that is about to be committed, so that the ledger can name it. */
  Path placeInArchive(Path name) {
    if (mode == FileConfig.Archive.RENAME) {
      return free(
          folder.resolve(name + IMPORTED), stamp -> folder.resolve(name + "." + stamp + IMPORTED));
    }
    Instant now = Instant.now();
    if (opened.plus(SHARING).isBefore(now)) {
      opened = now;
    }
    Function<String, Path> shelf = stamp -> folder.resolve("archive").resolve(stamp).resolve(name);
    return free(shelf.apply(STAMP.format(opened)), shelf);
  }

  /** A free place in `failed/`, or in a folder in it if an earlier failure has taken the name. */
  Path placeInFailed(Path name) {
    Path failed = folder.resolve("failed");
    return free(failed.resolve(name), stamp -> failed.resolve(stamp).resolve(name));
  }

  private static Path free(Path preferred, Function<String, Path> stamped) {
    Path place = preferred;
    for (Instant time = Instant.now();
        Files.exists(place, LinkOption.NOFOLLOW_LINKS);
        time = time.plusMillis(1)) {
      place = stamped.apply(STAMP.format(time));
    }
    return place;
  }

  /** Fails if the place has been taken meanwhile. */
  static void move(Path file, Path place) throws IOException {
    Files.createDirectories(requireNonNull(place.getParent()));
    Files.move(file, place);
  }

  /** The text that says why a file is in `failed/`. */
  static Path errorOf(Path failed) {
    String name = failed.getFileName().toString();
    boolean fits = (name + ERROR).getBytes(UTF_8).length <= MAX_NAME_BYTES;
    return failed.resolveSibling((fits ? name : Names.fit(name)) + ERROR);
  }

  /** The files in `failed/`, without their error texts. */
  List<Path> failedFiles() {
    List<Path> files = new ArrayList<>();
    try {
      for (Path entry : list(folder.resolve("failed"))) {
        boolean isShelf = STAMPED.matcher(entry.getFileName().toString()).matches();
        files.addAll(isShelf ? list(entry) : List.of(entry));
      }
    } catch (IOException e) {
      throw new Failure(
          "cannot list failed/ in " + folder + ": " + e + ". Check its permissions.", e);
    }
    files.removeIf(file -> Files.isDirectory(file) || file.toString().endsWith(ERROR));
    return files;
  }

  boolean holdAnyLoadedFile() {
    try {
      return Files.isDirectory(folder.resolve("archive"))
          || list(folder).stream().anyMatch(file -> file.toString().endsWith(IMPORTED));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes the files archived before a time, and returns how many. */
  int prune(Instant before, Predicate<String> isOurs) throws IOException {
    int deleted = 0;
    for (Path shelf : list(folder.resolve("archive"))) {
      String stamp = shelf.getFileName().toString();
      if (STAMPED.matcher(stamp).matches() && STAMP.parse(stamp, Instant::from).isBefore(before)) {
        deleted +=
            delete(
                list(shelf).stream()
                    .filter(file -> isOurs.test(file.getFileName().toString()))
                    .toList());
        if (Files.isDirectory(shelf) && list(shelf).isEmpty()) {
          Files.delete(shelf);
        }
      }
    }
    List<Path> renamed = new ArrayList<>();
    for (Path file : mode == FileConfig.Archive.RENAME ? list(folder) : List.<Path>of()) {
      String name = file.getFileName().toString();
      if (name.endsWith(IMPORTED)
          && isOurs.test(name.replaceFirst("(\\." + STAMPED + ")?\\.imported$", ""))
          && renamedAt(file).isBefore(before)) {
        renamed.add(file);
      }
    }
    return deleted + delete(renamed);
  }

  /** Renaming sets a file's change time, and leaves its modified time alone. */
  private static Instant renamedAt(Path file) throws IOException {
    return ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
        .toInstant();
  }

  private static int delete(List<Path> files) throws IOException {
    int deleted = 0;
    for (Path file : files) {
      deleted += !Files.isDirectory(file) && Files.deleteIfExists(file) ? 1 : 0;
    }
    return deleted;
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> listing = Files.list(folder)) {
      return listing.toList();
    }
  }
}
