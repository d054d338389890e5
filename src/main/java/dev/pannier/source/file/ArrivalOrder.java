package dev.pannier.source.file;

import dev.pannier.io.Times;
import dev.pannier.source.file.PendingFile.Age;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each file its place among the route's files. One that was tried before keeps its own. */
final class ArrivalOrder {
  private final DropFolder folder;
  private final FailedFiles failed;
  private final LateFiles late;
  private final @Nullable Instant asOf;
  private Instant lastArrival;

  ArrivalOrder(
      DropFolder folder,
      FailedFiles failed,
      LateFiles late,
      @Nullable Instant asOf,
      Instant lastLoaded) {
    this.folder = folder;
    this.failed = failed;
    this.late = late;
    this.asOf = asOf;
    this.lastArrival = Times.max(lastLoaded, failed.lastArrival());
  }

  PendingFile inFolder(ListedFile file) {
    Optional<FailedFile> same = failed.withBytesOf(file);
    Age age = same.isPresent() ? Age.OLDER : Age.PERHAPS_OLDER;
    FailedFile entry = same.or(() -> failed.withNameOf(file)).orElse(null);
    return entry == null
        ? newest(file, Origin.FOLDER, null)
        : again(file, Origin.FOLDER, age, entry);
  }

  PendingFile inFailed(ListedFile file, FailedFile entry) {
    return again(file, Origin.FAILED, Age.OLDER, entry);
  }

  PendingFile inArchive(FolderWatch.Grown grown) {
    FileStore.Loaded loaded = grown.loaded();
    Instant date = folder.config().asOf() == null ? null : loaded.datedAt();
    Path name = Path.of(loaded.name());
    return new PendingFile(
        grown.file(), name, Origin.ARCHIVE, Age.OLDER, loaded.arrivedAt(), date, null);
  }

  private PendingFile again(ListedFile file, Origin origin, Age age, FailedFile entry) {
    if (asOf != null && !late.isLate(asOf)) {
      return newest(file, origin, entry);
    }
    Instant date = asOf == null && entry.name().equals(file.name()) ? entry.givenDate() : asOf;
    Age known = entry.arrivedAt().equals(FailedFile.UNKNOWN_ARRIVAL) ? Age.PERHAPS_OLDER : age;
    return new PendingFile(
        file, file.path().getFileName(), origin, known, entry.arrivedAt(), date, entry);
  }

  /** Arrivals keep their order even if the clock is set back. */
  private PendingFile newest(ListedFile file, Origin origin, @Nullable FailedFile replaces) {
    lastArrival = Times.max(Times.now(), lastArrival.plus(1, ChronoUnit.MICROS));
    return new PendingFile(
        file, file.path().getFileName(), origin, Age.NEWEST, lastArrival, asOf, replaces);
  }
}
