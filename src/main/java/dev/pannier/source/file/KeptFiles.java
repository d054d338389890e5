package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.KeyMatcher;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.format.ReadContext;
import dev.pannier.format.file.DataFile;
import dev.pannier.record.Entry;
import dev.pannier.shape.Aliases;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that have left a route's drop folder, and are still kept beside it. */
public final class KeptFiles {
  private static final List<String> FOLDERS = List.of("archive", "failed", "undone");
  private static final Pattern RENAMED =
      Pattern.compile("(\\.\\d{4}-\\d\\d-\\d\\dT\\d{6}\\.\\d{3}Z)?\\.imported$");

  private final Route route;
  private final DropFolder folder;

  /** Ends the reading of a file. */
  private static final class Found extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  public KeptFiles(Path projectFolder, Route route) {
    this.route = route;
    this.folder = new DropFolder(projectFolder, route);
  }

  public List<Path> all() {
    List<Path> files = new ArrayList<>();
    try {
      folder.storage().list(folder.path()).stream()
          .filter(file -> RENAMED.matcher(file.toString()).find())
          .forEach(files::add);
      for (String name : FOLDERS) {
        for (Path entry : folder.storage().list(folder.path().resolve(name))) {
          files.addAll(
              folder.storage().isDirectory(entry) ? folder.storage().list(entry) : List.of(entry));
        }
      }
    } catch (IOException e) {
      throw new Failure(
          "cannot list the files that "
              + folder.path()
              + " keeps: "
              + e
              + ". Check its permissions.",
          e);
    }
    return files.stream()
        .filter(
            file ->
                !folder.storage().isDirectory(file)
                    && !file.toString().endsWith(".error.txt")
                    && folder.isData(nameOf(file)))
        .sorted()
        .toList();
  }

  /** A file's place as the warehouse names it. */
  public String placeOf(Path file) {
    return folder.relative(file);
  }

  private static String nameOf(Path file) {
    return RENAMED.matcher(file.getFileName().toString()).replaceFirst("");
  }

  /**
   * Whether a file has one of the keys. One that cannot be read to its end may have any.
   *
   * @param earlier how the route's files are spelled
   */
  public boolean mayHold(Path file, List<String> fields, Predicate<String> keys, Spelling earlier) {
    AtomicReference<@Nullable Spelling> own = new AtomicReference<>();
    KeyMatcher matcher =
        new KeyMatcher(
            route,
            fields,
            keys,
            () ->
                requireNonNull(
                    own.updateAndGet(
                        known -> known != null ? known : read(file, earlier, entry -> {}))));
    try {
      read(
          file,
          earlier,
          entry -> {
            if (matcher.matches(entry)) {
              throw new Found();
            }
          });
      return false;
    } catch (Found | Failure | UncheckedIOException foundOrUnreadable) {
      return true;
    }
  }

  private Spelling read(Path file, Spelling earlier, Consumer<Entry> entries) {
    String name = nameOf(file);
    ReadContext reading =
        folder
            .readContexts()
            .after(
                earlier,
                requireNonNullElse(folder.dateIn(name), Instant.now()),
                new Aliases(route.config().aliases(), List.of()),
                remark -> {});
    try {
      return new DataFile(file, name, reading).read(entries);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a file, and the text that says why it failed. */
  public void delete(Path file) {
    try {
      folder.storage().delete(FileArchive.errorOf(file));
      folder.storage().delete(file);
    } catch (IOException e) {
      throw new Failure(
          "cannot delete "
              + file
              + ": "
              + e
              + ". Make its folder writable, and run the command again.",
          e);
    }
  }
}
