package dev.pannier.source.file;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pannier.collect.Collector;
import dev.pannier.config.ExtractMode;
import dev.pannier.record.RunReport;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FailedFileEntries.Held;
import dev.pannier.state.FileStore;
import dev.pannier.warehouse.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings the queue's entries in step with `failed/`, where users add, rename and delete files. */
record FailedFileScan(Collector collector, DropFolder folder) {
  /** Gives each file in `failed/` an entry. */
  FailedFiles beforeRun() {
    Map<String, Path> present = folder.failedFiles();
    try (Session session = collector.warehouse().open()) {
      FailedFileEntries entries = entries(session);
      List<Held> known = entries.list();
      List<Path> unknown = withoutEntry(present, known);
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
      return new FailedFiles(this, present, unknown.isEmpty() ? known : entries.list());
    }
  }

  static List<Path> withoutEntry(Map<String, Path> present, List<Held> known) {
    Map<String, Path> files = new LinkedHashMap<>(present);
    known.forEach(entry -> files.remove(entry.file().path()));
    return List.copyOf(files.values());
  }

  private boolean followRenaming(FailedFileEntries entries, Path path, List<FailedFile> gone) {
    for (FailedFile file : gone) {
      if (file.bytes() == sizeOf(path)) {
        FailedFile renamed = describe(path, path, file.arrivedAt(), file.givenDate());
        if (Objects.equals(renamed.sha256(), file.sha256())) {
          entries.rename(file, renamed);
          try {
            Path error = FileArchive.errorOf(folder.path().resolve(file.path()));
            folder.storage().move(error, FileArchive.errorOf(path));
          } catch (IOException renamedOrDeleted) {
            // The entry has the reason too.
          }
          return gone.remove(file);
        }
      }
    }
    return false;
  }

  /** Enters a file that failed under format 1, as ended if it has been loaded since. */
  private void adopt(Session session, Path path) {
    String reason = path.getFileName() + " is in failed/ for a reason that was not kept.";
    // Without an error text its place in the order is unknown, and any loaded file may be later.
    Instant failedAt = FailedFile.UNKNOWN_ARRIVAL;
    try {
      ListedFile error = folder.storage().describe(FileArchive.errorOf(path));
      if (error != null) {
        failedAt = error.modified().truncatedTo(ChronoUnit.MICROS);
        reason = folder.storage().read(error.path()).strip();
      }
    } catch (IOException lost) {
      // The file is entered all the same.
    }
    FileStore loadedFiles = collector.files();
    // The guard had stopped such a file before the one that took its place was loaded.
    Instant arrival =
        reason.endsWith(FailedFiles.OVERTAKEN)
            ? loadedFiles
                .lastArrivedBefore(failedAt)
                .map(later -> later.arrivedAt().minus(1, ChronoUnit.MICROS))
                .orElse(failedAt)
            : failedAt;
    FailedFile file = describe(path, path, arrival, null);
    boolean loadedSince =
        loadedFiles.arrivedAfter(arrival).stream()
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

  /**
   * Ends the entries that a full extract has superseded, and forgets those whose files are gone.
   */
  void afterRun(FailedFiles failed) {
    if (failed.isEmpty()) {
      return;
    }
    Set<String> there = folder.failedFiles().keySet();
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
        } else if (failed.isNew(file)) {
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
    Instant datedFrom = folder.config().asOf() == null || date == null ? Instant.EPOCH : date;
    return collector.files().hasArrivalAfter(file.arrivedAt(), datedFrom);
  }

  /** Where each delta is called `export.csv`, the next one does not make up for one that failed. */
  boolean hasRecurringName(FailedFile file) {
    return folder.dateIn(file.name()) == null
        && collector.files().hasNameBefore(file.name(), file.arrivedAt());
  }

  FailedFileEntries entries(Session session) {
    return new FailedFileEntries(session, collector.route().name());
  }

  /** The entry of a file, for when it is at a place in `failed/`. */
  FailedFile describe(Path file, Path place, Instant arrival, @Nullable Instant date) {
    long bytes = sizeOf(file);
    return new FailedFile(
        folder.relative(place), bytes, FileChecksum.ofFirst(bytes, file), arrival, date);
  }

  private long sizeOf(Path path) {
    ListedFile file = folder.storage().describe(path);
    return file == null ? 0 : file.size();
  }
}
