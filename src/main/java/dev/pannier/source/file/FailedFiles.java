package dev.pannier.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pannier.collect.Collector;
import dev.pannier.config.ExtractMode;
import dev.pannier.error.Failure;
import dev.pannier.record.RunReport;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FailedFileEntries.Held;
import dev.pannier.state.FileStore;
import dev.pannier.warehouse.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps `failed/` and the queue in step during one run. An entry is written before its file moves,
 * so a file keeps its place in the order wherever a kill leaves it.
 */
final class FailedFiles {
  private static final String OVERTAKEN = " took its place.";

  /** A file on its way to `failed/`. */
  record Move(PendingFile pending, Path place, FailedFile entry, String reason) {}

  private final Collector collector;
  private final DropFolder folder;
  private final FileArchive shelves;
  private final Map<String, Path> present;
  private final List<Held> held;
  private final Set<String> newlyFailed = new HashSet<>();

  FailedFiles(Collector collector, DropFolder folder) {
    this.collector = collector;
    this.folder = folder;
    shelves = new FileArchive(folder.path(), folder.config().archive());
    present = filesByPath(folder);
    try (Session session = collector.warehouse().open()) {
      FailedFileEntries entries = entries(session);
      List<Held> known = entries.list();
      List<Path> unknown = withoutEntry(folder, known);
      List<FailedFile> gone =
          known.stream()
              .map(Held::file)
              .filter(file -> !present.containsKey(file.path()))
              .collect(toCollection(ArrayList::new));
      for (Path file : unknown) {
        if (!followRenaming(entries, file, gone)) {
          adopt(session, file);
        }
      }
      held = new ArrayList<>(unknown.isEmpty() ? known : entries.list());
    }
  }

  private FailedFileEntries entries(Session session) {
    return new FailedFileEntries(session, collector.route().name());
  }

  /** By listing, since a name that is not UTF-8 cannot be found again from its text. */
  private static Map<String, Path> filesByPath(DropFolder folder) {
    Map<String, Path> files = new LinkedHashMap<>();
    new FileArchive(folder.path(), folder.config().archive())
        .failedFiles().stream()
            .filter(file -> folder.isData(file.getFileName().toString()))
            .sorted()
            .forEach(file -> files.put(folder.path().relativize(file).toString(), file));
    return files;
  }

  static List<Path> withoutEntry(DropFolder folder, List<Held> known) {
    Map<String, Path> files = filesByPath(folder);
    known.forEach(entry -> files.remove(entry.file().path()));
    return List.copyOf(files.values());
  }

  private boolean followRenaming(FailedFileEntries entries, Path path, List<FailedFile> gone) {
    for (FailedFile file : gone) {
      if (file.bytes() == path.toFile().length()) {
        FailedFile renamed = describe(path, path, file.arrivedAt(), file.givenDate());
        if (Objects.equals(renamed.sha256(), file.sha256())) {
          entries.rename(file, renamed);
          FileArchive.errorOf(folder.path().resolve(file.path()))
              .toFile()
              .renameTo(FileArchive.errorOf(path).toFile());
          return gone.remove(file);
        }
      }
    }
    return false;
  }

  /** Enters a file that failed under format 1, as ended if it has been loaded since. */
  private void adopt(Session session, Path path) {
    String reason = path.getFileName() + " is in failed/ for a reason that was not kept.";
    Instant failedAt = FailedFile.UNKNOWN_ARRIVAL;
    try {
      Path error = FileArchive.errorOf(path);
      failedAt = Files.getLastModifiedTime(error).toInstant().truncatedTo(ChronoUnit.MICROS);
      reason = new String(Files.readAllBytes(error), UTF_8).strip();
    } catch (IOException lost) {
      // Its place in the order is then unknown, and any loaded file may be later.
    }
    FileStore ledger = collector.files();
    // The guard had stopped such a file before the one that took its place was loaded.
    Instant arrival =
        reason.endsWith(OVERTAKEN)
            ? ledger
                .lastArrivedBefore(failedAt)
                .map(later -> later.arrivedAt().minus(1, ChronoUnit.MICROS))
                .orElse(failedAt)
            : failedAt;
    FailedFile file = describe(path, path, arrival, null);
    boolean loadedSince =
        ledger.arrivedAfter(arrival).stream()
            .anyMatch(
                later ->
                    later.sha256().equals(file.sha256())
                        || (later.name().equals(file.name()) && !hasRecurringName(file)));
    String said = reason;
    session.transaction(
        () -> {
          entries(session).put(file, said, collector.report().runId());
          if (loadedSince) {
            entries(session).end(file);
          }
        });
  }

  private FailedFile describe(Path file, Path place, Instant arrival, @Nullable Instant date) {
    long bytes = file.toFile().length();
    return new FailedFile(
        folder.path().relativize(place).toString(),
        bytes,
        FileChecksum.ofFirst(bytes, file),
        arrival,
        date);
  }

  Optional<Instant> lastArrival() {
    return held.stream().map(entry -> entry.file().arrivedAt()).max(Comparator.naturalOrder());
  }

  /** The files of these entries that are still in `failed/`, in the order of their arrival. */
  Map<FailedFile, Path> selected(List<Long> ids) {
    Map<FailedFile, Path> files = new LinkedHashMap<>();
    Set<Long> wanted = Set.copyOf(ids);
    for (Held entry : held) {
      Path path = present.get(entry.file().path());
      if (entry.open() && wanted.contains(entry.id()) && path != null) {
        files.put(entry.file(), path);
      }
    }
    return files;
  }

  /** The failed file that one in the folder is: a copy under its name, or itself, moved back. */
  Optional<FailedFile> withBytesOf(ListedFile file) {
    List<FailedFile> alike =
        held.stream()
            .filter(entry -> entry.file().bytes() == file.size())
            .filter(
                entry ->
                    !present.containsKey(entry.file().path())
                        || (entry.open() && entry.file().name().equals(file.name())))
            .map(Held::file)
            .sorted(Comparator.comparing(failed -> !failed.name().equals(file.name())))
            .toList();
    String sha256 = alike.isEmpty() ? null : FileChecksum.ofFirst(file.size(), file.path());
    return alike.stream()
        .filter(failed -> sha256 != null && sha256.equals(failed.sha256()))
        .findFirst();
  }

  /** The failed file that one with its name and other bytes stands in for. */
  Optional<FailedFile> withNameOf(ListedFile file) {
    return held.stream()
        .filter(entry -> entry.open() && entry.file().name().equals(file.name()))
        .map(Held::file)
        .filter(failed -> !present.containsKey(failed.path()) || !hasRecurringName(failed))
        .reduce((earlier, later) -> later);
  }

  /** Where each delta is called `export.csv`, the next one does not make up for one that failed. */
  private boolean hasRecurringName(FailedFile file) {
    return folder.dateIn(file.name()) == null
        && collector.files().hasNameBefore(file.name(), file.arrivedAt());
  }

  /** Ends, in the transaction that loads a file, the entry that it replaces. */
  void endReplaced(Session session, PendingFile pending) {
    FailedFile replaced = pending.replaces();
    if (replaced != null) {
      entries(session).end(replaced);
    }
  }

  /** Tidies up after a file that has left for the archive or for `failed/`. */
  void afterLeaving(PendingFile pending) throws IOException {
    FailedFile replaced = pending.replaces();
    if (replaced != null) {
      held.removeIf(entry -> entry.file().equals(replaced));
      Path place = present.getOrDefault(replaced.path(), folder.path().resolve(replaced.path()));
      if (Files.notExists(place)) {
        Files.deleteIfExists(FileArchive.errorOf(place));
      }
    }
  }

  Move plan(PendingFile pending, String reason) {
    Path path = pending.file().path();
    Path place =
        pending.origin() == PendingFile.Origin.FAILED
            ? path
            : shelves.placeInFailed(pending.fileName());
    return new Move(
        pending, place, describe(path, place, pending.arrivedAt(), pending.givenDate()), reason);
  }

  /** The move of a file that the guard stopped, for when a later one is loaded. */
  Move planOvertaken(PendingFile pending, String reason, String later) {
    return plan(pending, reason + " The later " + later + OVERTAKEN);
  }

  void enter(Session session, Move move) {
    endReplaced(session, move.pending());
    entries(session).put(move.entry(), move.reason(), collector.report().runId());
  }

  /** Moves a file whose entry is committed. */
  void carryOut(Move move) {
    PendingFile pending = move.pending();
    try {
      if (pending.origin() != PendingFile.Origin.FAILED) {
        newlyFailed.add(move.entry().path());
        if (!pending.file().isUnchanged()) {
          return;
        }
        FileArchive.move(pending.file().path(), move.place());
      }
      afterLeaving(pending);
      Files.writeString(FileArchive.errorOf(move.place()), move.reason() + "\n");
    } catch (IOException e) {
      collector
          .report()
          .fail(
              new Failure(
                  pending.name()
                      + " cannot be moved to failed/: "
                      + e
                      + ". Make room in the folder, or make it writable.",
                  e));
    }
  }

  /** Fails the route, and sets the file aside as a dead letter. */
  void refuse(PendingFile pending, Failure failure) {
    collector.report().fail(failure);
    Move move = plan(pending, Failure.describe(failure));
    try (Session session = collector.warehouse().open()) {
      session.transaction(() -> enter(session, move));
    }
    carryOut(move);
  }

  /**
   * Ends the entries that a full extract has superseded, and forgets those whose files are gone.
   */
  void finish() {
    if (held.isEmpty() && present.isEmpty() && newlyFailed.isEmpty()) {
      return;
    }
    Set<String> there = filesByPath(folder).keySet();
    // A file that has been moved back needs its entry until it is read.
    List<ListedFile> waiting = folder.files();
    Set<String> names = waiting.stream().map(ListedFile::name).collect(toSet());
    Set<Long> sizes = waiting.stream().map(ListedFile::size).collect(toSet());
    try (Session session = collector.warehouse().open()) {
      for (Held entry : entries(session).list()) {
        FailedFile file = entry.file();
        if (!there.contains(file.path())
            && !names.contains(file.name())
            && !sizes.contains(file.bytes())) {
          entries(session).forget(file);
        } else if (entry.open() && isSuperseded(file)) {
          entries(session).end(file);
        } else if (newlyFailed.contains(file.path())) {
          collector.report().add(RunReport.Count.NEW_DEAD_LETTERS, 1);
        }
      }
    }
  }

  private boolean isSuperseded(FailedFile file) {
    if (collector.route().extract() != ExtractMode.FULL) {
      return false;
    }
    Instant date = folder.dateOf(file.name(), file.givenDate());
    return collector
        .files()
        .hasArrivalAfter(
            file.arrivedAt(),
            folder.config().asOf() == null || date == null ? Instant.EPOCH : date);
  }
}
