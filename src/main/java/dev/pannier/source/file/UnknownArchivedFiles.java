package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Collector;
import dev.pannier.config.FileConfig;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.source.file.FileArchive.Archived;
import dev.pannier.source.file.PendingFile.Age;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore.Loaded;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RunStore;
import dev.pannier.warehouse.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the archived files that the warehouse has not loaded, as after a backup was restored. Only
 * those archived since the route's last file arrived are looked at, which mostly is that file
 * alone.
 */
record UnknownArchivedFiles(Collector collector, DropFolder folder, FailedFiles failed) {
  /** How long before the last arrival the subfolder of the next file may have been begun. */
  private static final Duration MARGIN = FileArchive.SHARING.plusSeconds(1);

  /** In the order in which they were loaded, each with the time of that as its arrival. */
  List<PendingFile> find() {
    if (folder.config().archive() != FileConfig.Archive.RENAME
        && !folder.storage().isDirectory(folder.path().resolve("archive"))) {
      return List.of();
    }
    List<Loaded> last = collector.files().lastArrivals(MARGIN.multipliedBy(2));
    Instant arrival = last.stream().map(Loaded::arrivedAt).reduce(Instant.EPOCH, Times::max);
    Set<String> places =
        last.stream().map(Loaded::archivedAs).filter(Objects::nonNull).collect(Collectors.toSet());
    List<Archived> doubtful;
    try {
      doubtful =
          folder.archive().since(arrival.minus(MARGIN), folder::isData).stream()
              .filter(file -> !places.contains(folder.relative(file.path())))
              .toList();
    } catch (IOException e) {
      throw new Failure(
          "cannot list the archive of " + folder.path() + ": " + e + ". Check its permissions.", e);
    }
    return inOrder(doubtful.isEmpty() ? doubtful : unknownAmong(doubtful, arrival), arrival);
  }

  /**
   * The warehouse may know a file from an earlier arrival, from format 1 or under another route, or
   * may have forgotten it on purpose. Finding that out is slow, so it is remembered.
   */
  private List<Archived> unknownAmong(List<Archived> doubtful, Instant lastArrival) {
    String checked = collector.recall(Mark.ARCHIVE_CHECKED);
    Instant after = checked == null ? Instant.MIN : Instant.parse(checked);
    List<Archived> unchecked =
        doubtful.stream().filter(file -> file.time().isAfter(after)).toList();
    if (unchecked.isEmpty()) {
      return unchecked;
    }
    Map<String, List<Loaded>> known =
        collector.files().ofAllRoutes().stream()
            .collect(
                Collectors.groupingBy(
                    loaded -> requireNonNullElse(loaded.archivedAs(), loaded.name())));
    List<Archived> unlisted = unchecked.stream().filter(file -> !isAmong(file, known)).toList();
    String route = collector.route().name();
    try (Session session = collector.warehouse().open()) {
      Predicate<Archived> ofNoRun =
          file -> !new RunStore(session).hasFinishedRunAt(route, file.time());
      List<Archived> unknown = unlisted.stream().filter(ofNoRun).toList();
      if (unknown.isEmpty()) {
        Instant newest = unchecked.stream().map(Archived::time).reduce(after, Times::max);
        new MarkStore(session, route)
            .put(Mark.ARCHIVE_CHECKED, Times.min(newest, Times.now()).toString());
        return unknown;
      }
      // Among missing files, one with the name and bytes of a format 1 file is a new delivery.
      Stream<Archived> later =
          unchecked.stream()
              .filter(file -> isInSubfolder(file) && file.time().isAfter(lastArrival))
              .filter(file -> !known.containsKey(folder.relative(file.path())))
              .filter(ofNoRun);
      return Stream.concat(unknown.stream(), later).distinct().toList();
    }
  }

  /**
   * Takes the loaded files by their places, and those of format 1, which kept none, by their names.
   */
  private boolean isAmong(Archived file, Map<String, List<Loaded>> known) {
    List<Loaded> placed = known.getOrDefault(folder.relative(file.path()), List.of());
    // A renamed file's place is used again once retention has freed it; a subfolder never is.
    if (!placed.isEmpty() && isInSubfolder(file)) {
      return true;
    }
    Map<Long, String> checksums = new HashMap<>();
    return Stream.concat(placed.stream(), known.getOrDefault(file.name(), List.of()).stream())
        .anyMatch(
            loaded ->
                loaded
                    .sha256()
                    .equals(
                        checksums.computeIfAbsent(
                            loaded.bytes() == 0 ? Long.MAX_VALUE : loaded.bytes(),
                            bytes -> FileChecksum.ofFirst(bytes, file.path()))));
  }

  private boolean isInSubfolder(Archived file) {
    return !folder.path().equals(file.path().getParent());
  }

  /** The files of one subfolder were found by one run, which took them in the folder's order. */
  private List<PendingFile> inOrder(List<Archived> files, Instant lastArrival) {
    Map<ListedFile, Archived> listed = new HashMap<>();
    files.forEach(
        file ->
            Optional.ofNullable(folder.storage().describe(file.path()))
                .ifPresent(found -> listed.put(found, file)));
    Comparator<Map.Entry<ListedFile, Archived>> byTime =
        Comparator.comparing(each -> each.getValue().time());
    List<PendingFile> pending = new ArrayList<>();
    Instant arrival = lastArrival;
    for (Map.Entry<ListedFile, Archived> each :
        listed.entrySet().stream()
            .sorted(byTime.thenComparing(Map.Entry::getKey, folder.order()))
            .toList()) {
      arrival = Times.max(each.getValue().time(), arrival.plusMillis(1));
      pending.add(pending(each.getKey(), each.getValue().name(), arrival));
    }
    return pending;
  }

  /** A file that had failed before the backup keeps its place among the others. */
  private PendingFile pending(ListedFile file, String name, Instant arrival) {
    FailedFile entry = failed.withBytesOf(file).orElse(null);
    if (entry != null && !entry.arrivedAt().equals(FailedFile.UNKNOWN_ARRIVAL)) {
      return new PendingFile(
          file,
          Path.of(name),
          Origin.REPLAY,
          Age.OLDER,
          entry.arrivedAt(),
          entry.givenDate(),
          entry);
    }
    // Such a file was given its date with --as-of.
    boolean undated = folder.config().asOf() != null && folder.dateIn(name) == null;
    return new PendingFile(
        file, Path.of(name), Origin.REPLAY, Age.NEWEST, arrival, undated ? arrival : null, entry);
  }

  Failure refusal(List<PendingFile> unknown) {
    return new Failure(
        "%s has %d archived file(s) that the warehouse has not loaded, from %s on, as when it is new or was restored from a backup. Nothing more is collected, since they come first. Load them with pannier run %s --replay, or move them out of the archive to go on without them."
            .formatted(
                folder.config().dir(),
                unknown.size(),
                folder.relative(unknown.get(0).file().path()),
                collector.route().name()));
  }
}
