package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.Collector;
import dev.pannier.config.FileConfig;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.source.file.FileArchive.Archived;
import dev.pannier.source.file.PendingFile.Age;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore.Loaded;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RunStore;
import dev.pannier.state.TakenFileStore;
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
record UnknownArchivedFiles(
    Collector collector, DropFolder folder, SharedFiles shared, FailedFiles failed) {
  /** How long before the last arrival the subfolder of the next file may have been begun. */
  private static final Duration MARGIN = FileArchive.SHARING.plusSeconds(1);

  /** In the order in which they were loaded, each with the time of that as its arrival. */
  List<PendingFile> find() {
    if (folder.isReadOnly()
        || (folder.config().archive() == FileConfig.Archive.MOVE
            && !folder.isRemote()
            && !folder.storage().exists(folder.path().resolve(FileArchive.ARCHIVE)))) {
      return List.of();
    }
    List<Loaded> last = collector.files().lastArrivals(MARGIN.multipliedBy(2));
    Instant arrival = last.stream().map(Loaded::arrivedAt).reduce(Instant.EPOCH, Times::max);
    Set<String> places =
        last.stream().map(Loaded::archivedAs).filter(Objects::nonNull).collect(Collectors.toSet());
    List<Archived> recent;
    try {
      recent = folder.archive().since(arrival.minus(MARGIN));
    } catch (IOException e) {
      throw new Failure(
          "cannot list the archive of " + folder.address() + ": " + e + ". Check its permissions.",
          e);
    }
    List<Archived> doubtful =
        recent.stream().filter(file -> !places.contains(folder.relative(file.path()))).toList();
    List<Archived> unknown =
        doubtful.isEmpty() ? doubtful : unknownAmong(doubtful, recent, arrival);
    return inOrder(Stream.concat(unknown.stream(), owed().stream()).toList(), arrival);
  }

  /** The shared files that the warehouse knows under another route, and that this one lacks. */
  private List<Archived> owed() {
    List<Archived> files = new ArrayList<>();
    for (TakenFileStore.Row row : shared.taken().owed()) {
      ListedFile file = folder.storage().describe(folder.path().resolve(row.place()));
      if (file != null && folder.isData(row.name()) && !failed.hasCopyOf(file)) {
        files.add(shared.archive().describe(file));
      } else if (file != null) {
        shared.forget(row);
      }
    }
    return files;
  }

  /**
   * The warehouse may know a file from an earlier arrival, from format 1 or under another route, or
   * may have forgotten it on purpose. Finding that out is slow, so it is remembered.
   */
  private List<Archived> unknownAmong(
      List<Archived> doubtful, List<Archived> recent, Instant lastArrival) {
    String checked = collector.recall(Mark.ARCHIVE_CHECKED);
    Instant after = checked == null ? Instant.MIN : Instant.parse(checked);
    List<Archived> unchecked =
        doubtful.stream().filter(file -> file.time().isAfter(after)).toList();
    if (unchecked.isEmpty()) {
      return unchecked;
    }
    Map<String, List<Loaded>> known =
        collector.files().ofAllRoutesBut(folder.readers().readsElsewhere()).stream()
            .collect(
                Collectors.groupingBy(
                    loaded -> requireNonNullElse(loaded.archivedAs(), loaded.name())));
    String route = collector.route().name();
    try (Session session = collector.warehouse().open()) {
      Predicate<Archived> ofRun =
          file -> new RunStore(session).hasFinishedRunAt(route, file.time());
      // A copy of the folder would have given all renamed files new times, none of them in a run.
      boolean timesHold = recent.stream().filter(file -> !file.stamped()).anyMatch(ofRun);
      List<Archived> unknown = new ArrayList<>();
      for (Archived file :
          unchecked.stream().sorted(Comparator.comparing(Archived::time)).toList()) {
        boolean isLater =
            file.time().isAfter(lastArrival)
                && (file.stamped() || (timesHold && wasWrittenAfter(lastArrival, file)));
        // The same name and bytes are another delivery once any other file has come in between.
        Instant earliest = !isLater ? Instant.MIN : unknown.isEmpty() ? lastArrival : Instant.MAX;
        if (!isAmong(file, known, earliest)
            && (!ofRun.test(file) || archivedByStranger(file).isPresent())) {
          unknown.add(file);
        }
      }
      if (unknown.isEmpty()) {
        Instant newest = unchecked.stream().map(Archived::time).reduce(after, Times::max);
        new MarkStore(session, route)
            .put(Mark.ARCHIVE_CHECKED, Times.min(newest, Times.now()).toString());
      }
      return unknown;
    }
  }

  /**
   * The route that put a file here though its `dir` reads differently, as with another user or
   * another name of the host. It has not waited for this route.
   */
  private Optional<String> archivedByStranger(Archived file) {
    return !file.stamped()
        ? Optional.empty()
        : collector.files().routesThatArchived(folder.relative(file.path())).stream()
            .filter(folder.readers().readsElsewhere())
            .findFirst();
  }

  private boolean wasWrittenAfter(Instant time, Archived file) {
    // A remote file's modified time is that of its renaming, by another clock.
    ListedFile listed = folder.isRemote() ? null : folder.storage().describe(file.path());
    return listed != null && listed.modified().isAfter(time);
  }

  /**
   * Takes the loaded files by their places, and those of format 1, which kept none, by their names.
   *
   * @param earliest the first arrival that this file can be of
   */
  private boolean isAmong(Archived file, Map<String, List<Loaded>> known, Instant earliest) {
    List<Loaded> placed = known.getOrDefault(folder.relative(file.path()), List.of());
    // A plain name is used again once retention has freed it; a stamped one never is.
    if (!placed.isEmpty() && file.stamped()) {
      return true;
    }
    Map<Long, String> checksums = new HashMap<>();
    return Stream.concat(placed.stream(), known.getOrDefault(file.name(), List.of()).stream())
        .filter(loaded -> !loaded.arrivedAt().isBefore(earliest))
        .anyMatch(
            loaded ->
                loaded
                    .sha256()
                    .equals(
                        checksums.computeIfAbsent(
                            loaded.bytes() == 0 ? Long.MAX_VALUE : loaded.bytes(),
                            bytes -> FileChecksum.ofFirst(bytes, folder.storage(), file.path()))));
  }

  /** The files of one subfolder were found by one run, which took them in the folder's order. */
  private List<PendingFile> inOrder(List<Archived> files, Instant lastArrival) {
    Map<ListedFile, Archived> listed = new HashMap<>();
    files.forEach(
        file ->
            Optional.ofNullable(folder.storage().describe(file.path()))
                .filter(found -> !failed.hasCopyOf(found))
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
    Optional<String> stranger =
        archivedByStranger(shared.archive().describe(unknown.get(0).file()));
    String cause =
        stranger
            .map(
                route ->
                    "which the route '%s' has put there. If it still reads this folder, give both routes the same dir and user, so that they wait for each other"
                        .formatted(route))
            .orElse("as when it is new or was restored from a backup");
    return new Failure(
        "%s has %s that %s has not loaded, from %s on, %s. Nothing more is collected, since they come first. Load them with pannier run %s --replay, or move them out of the archive to go on without them."
            .formatted(
                folder.writtenAddress(),
                Plural.count(unknown.size(), "archived file"),
                stranger.isPresent() ? "this route" : "the warehouse",
                folder.relative(unknown.get(0).file().path()),
                cause,
                collector.route().name()));
  }
}
