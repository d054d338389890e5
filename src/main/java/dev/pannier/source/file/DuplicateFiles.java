package dev.pannier.source.file;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.config.ExtractMode;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.FileStore;
import dev.pannier.state.FileStore.Loaded;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Recognizes a file whose records are loaded already. */
final class DuplicateFiles {
  /**
   * Why a file is archived without being read.
   *
   * @param doubtful whether its sender may have meant it as new
   */
  record Skip(String message, boolean doubtful) {}

  private final Collector collector;
  private final FileStore loadedFiles;
  private final DropFolder folder;
  private Instant lastRefused;

  DuplicateFiles(Collector collector, DropFolder folder, Instant lastRefused) {
    this.lastRefused = lastRefused;
    this.collector = collector;
    this.loadedFiles = collector.files();
    this.folder = folder;
  }

  /** Notes a file that was not loaded, and may be later. */
  void noteRefused(Instant arrival) {
    lastRefused = Times.max(lastRefused, arrival);
  }

  /** The earlier reading of this file, or else the last file of its name. */
  @Nullable Loaded namesake(PendingFile pending) {
    Optional<Loaded> itself =
        pending.age() == PendingFile.Age.NEWEST
            ? Optional.empty()
            : loadedFiles.lastReadingOf(pending.name(), pending.arrivedAt());
    return itself.or(() -> loadedFiles.lastNamed(pending.name())).orElse(null);
  }

  /** Waits for the checksum only where an earlier file may be the same. */
  Optional<Skip> find(
      PendingFile pending, @Nullable Loaded named, @Nullable Instant date, FileChecksum checksum)
      throws IOException {
    String name = pending.name();
    long bytes = pending.file().size();
    boolean same =
        named != null
            && (named.bytes() == bytes || named.bytes() == 0)
            && named.sha256().equals(checksum.await());
    if (named != null
        && same
        && (isStillToArchive(pending, named) || pending.isOlderWithoutFailure())) {
      return repeat(name);
    }
    if (collector.options().full()) {
      return Optional.empty();
    }
    if (!collector.route().hasKey() && loadedFiles.mayHaveSize(bytes)) {
      List<Loaded> originals =
          loadedFiles.withRecordsOf(checksum.await()).stream()
              .filter(original -> isOfDate(original, date))
              .toList();
      if (!originals.isEmpty() && (addsEveryRow() || isLastLoaded(checksum.await()))) {
        return same && originals.stream().anyMatch(original -> original.name().equals(name))
            ? repeat(name)
            : copy(name, originals.get(0));
      }
    }
    if (named == null || !same) {
      return Optional.empty();
    }
    boolean isLast = !addsEveryRow() && isLastLoaded(named.sha256());
    return isLast || isBehindLaterDates(named, date) ? repeat(name) : Optional.empty();
  }

  /** Whether it is the very file that was committed, as after a kill, and no new delivery. */
  private boolean isStillToArchive(PendingFile pending, Loaded loaded) {
    return pending.file().lastChange().equals(loaded.changedAt())
        && loaded.archivedAs() != null
        && !loaded.archivedAs().equals(loaded.name())
        && (!folder.storage().movesAtomically()
            || !folder.storage().exists(folder.path().resolve(loaded.archivedAs())));
  }

  /** After a refused file it must be read, or that one could still be loaded over it. */
  private boolean isLastLoaded(String sha256) {
    return loadedFiles
        .lastLoaded()
        .filter(last -> last.sha256().equals(sha256) && !last.arrivedAt().isBefore(lastRefused))
        .isPresent();
  }

  /** The same extract again, where the date in its name shows that it is no newer state. */
  private boolean isBehindLaterDates(Loaded loaded, @Nullable Instant date) {
    return folder.config().asOf() != null
        && loaded.datedAt().equals(date)
        && loadedFiles.newestDate().filter(loaded.datedAt()::isBefore).isPresent();
  }

  private boolean addsEveryRow() {
    return !collector.route().hasKey() && collector.route().extract() == ExtractMode.DELTA;
  }

  private static boolean isOfDate(Loaded loaded, @Nullable Instant date) {
    return date == null || date.equals(loaded.datedAt());
  }

  /**
   * Has a delta file that has grown since it was loaded mend its last record.
   *
   * @throws Failure if its first records would count twice
   */
  void checkGrowth(PendingFile pending, Loaded earlier, @Nullable Instant date, Extract extract) {
    boolean matters = addsEveryRow() ? !collector.options().full() : earlier.endedInLine();
    if (!matters
        || collector.route().extract() != ExtractMode.DELTA
        || !isOfDate(earlier, date)
        || !hasGrown(pending, earlier)) {
      return;
    }
    if (!addsEveryRow()) {
      extract.file().continues(earlier);
      return;
    }
    List<Loaded> loaded = loadedFiles.withRecordsOf(earlier.sha256());
    if (!loaded.isEmpty()) {
      String route = collector.route().name();
      throw new Failure(
          "%s has grown since its first %s loaded, the last of them perhaps cut short. The route has no key, so they would count twice. %s If all of its records are new, %s."
              .formatted(
                  pending.name(),
                  Plural.count(loaded.get(0).records(), "record was", "records were"),
                  folder.isReadOnly()
                      ? "Take the earlier reading back with pannier undo %s --file %s, and run pannier queue retry %1$s."
                          .formatted(route, pending.name())
                      : "Take them out of the file in failed/, and run pannier queue retry %s."
                          .formatted(route),
                  folder.isReadOnly()
                      ? "leave out the undo and add --full"
                      : "add --full instead"));
    }
  }

  private boolean hasGrown(PendingFile pending, Loaded earlier) {
    return pending.origin() == PendingFile.Origin.ARCHIVE
        ? earlier.bytes() > 0 && pending.file().size() > earlier.bytes()
        : continues(folder, pending.file(), earlier);
  }

  /** Whether a file begins with all the bytes of a loaded one, and has more. */
  static boolean continues(DropFolder folder, ListedFile file, Loaded earlier) {
    return earlier.bytes() > 0
        && file.size() > earlier.bytes()
        && earlier
            .sha256()
            .equals(FileChecksum.ofFirst(earlier.bytes(), folder.storage(), file.path()));
  }

  private static Optional<Skip> repeat(String name) {
    String message =
        "%s is the same as the file already loaded under that name, so nothing changed. --full"
            + " reads it anyway.";
    return Optional.of(new Skip(message.formatted(name), false));
  }

  private static Optional<Skip> copy(String name, Loaded original) {
    return Optional.of(
        new Skip(
            "%s has the same bytes as the earlier %s, which is loaded, so nothing was added. If its records are really new, deliver it again and run with --full."
                .formatted(name, original.name()),
            true));
  }
}
