package dev.pannier.source.file;

import dev.pannier.io.Times;
import dev.pannier.source.file.PendingFile.Age;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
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
    this.lastArrival = Collections.max(List.of(lastLoaded, failed.lastArrival()));
  }

  PendingFile inFolder(ListedFile file) {
    return failed
        .withBytesOf(file)
        .map(same -> again(file, Origin.FOLDER, Age.OLDER, same))
        .or(
            () ->
                failed
                    .withNameOf(file)
                    .map(named -> again(file, Origin.FOLDER, Age.PERHAPS_OLDER, named)))
        .orElseGet(() -> newest(file, Origin.FOLDER, null));
  }

  PendingFile inFailed(ListedFile file, FailedFile entry) {
    return again(file, Origin.FAILED, Age.OLDER, entry);
  }

  PendingFile inArchive(FolderWatch.Grown grown) {
    FileStore.Loaded loaded = grown.loaded();
    return new PendingFile(
        grown.file(),
        Path.of(loaded.name()),
        Origin.ARCHIVE,
        Age.OLDER,
        loaded.arrivedAt(),
        folder.config().asOf() == null ? null : loaded.datedAt(),
        null);
  }

  private PendingFile again(ListedFile file, Origin origin, Age age, FailedFile entry) {
    if (asOf != null && !late.isLate(asOf)) {
      return newest(file, origin, entry);
    }
    Instant date = asOf == null && entry.name().equals(file.name()) ? entry.givenDate() : asOf;
    return new PendingFile(
        file,
        file.path().getFileName(),
        origin,
        entry.arrivedAt().equals(FailedFile.UNKNOWN_ARRIVAL) ? Age.PERHAPS_OLDER : age,
        entry.arrivedAt(),
        date,
        entry);
  }

  /** Arrivals keep their order even if the clock is set back. */
  private PendingFile newest(ListedFile file, Origin origin, @Nullable FailedFile replaces) {
    lastArrival = Collections.max(List.of(Times.now(), lastArrival.plus(1, ChronoUnit.MICROS)));
    return new PendingFile(
        file, file.path().getFileName(), origin, Age.NEWEST, lastArrival, asOf, replaces);
  }
}
