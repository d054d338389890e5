package dev.pannier.source.file;

import dev.pannier.collect.Collector;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Threads;
import dev.pannier.record.RunReport;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.file.FolderWatch.Listing;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore;
import dev.pannier.values.Durations;
import dev.pannier.values.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which files one run takes, and when. Only the holder of the route's lock makes one. */
public final class FolderRun {
  private record Collecting(ArrivalOrder order, FileCollector files) {}

  private final Collector collector;
  private final RunReport report;
  private final CamelRoutes camel;
  private final DropFolder folder;
  private final SharedFiles shared;
  private final TakenFiles taken;
  private final FolderWatch watch;
  private final FailedFiles failed;
  private final Set<ListedFile> tried = new HashSet<>();
  private @Nullable Collecting collecting;
  private DoneMarkers markers;
  private Listing listing = Listing.EMPTY;
  private List<ListedFile> batch = List.of();
  private boolean allSettled = true;
  private boolean foundAny;
  private boolean heldBack;

  FolderRun(
      Collector collector,
      CamelRoutes camel,
      SharedFiles shared,
      FolderWatch watch,
      FailedFiles failed) {
    this.collector = collector;
    this.report = collector.report();
    this.camel = camel;
    this.folder = shared.folder();
    this.shared = shared;
    this.taken = shared.taken();
    this.markers = new DoneMarkers(folder);
    this.watch = watch;
    this.failed = failed;
  }

  /** Loads the archived files that the warehouse lacks, or refuses to go on without them. */
  void catchUpWithArchive() {
    UnknownArchivedFiles archive = new UnknownArchivedFiles(collector, folder, shared, failed);
    List<PendingFile> unknown = archive.find();
    if (!unknown.isEmpty() && !collector.options().replay()) {
      throw archive.refusal(unknown);
    }
    foundAny = !unknown.isEmpty();
    unknown.forEach(file -> collecting().files().collectInPlace(file));
    if (collector.options().replay()) {
      report.note("replayed " + Plural.count(unknown.size(), "archived file") + ".");
    }
  }

  /** Takes the files that have settled, and waits once for the others. */
  void takeNewFiles() {
    poll();
    if (!foundAny) {
      watch.announceUnread(report);
      if (!watch.hasLoadedAny() && folder.storage().isBlank()) {
        report.note(folder.blankNote());
      }
    }
    if (allSettled) {
      return;
    }
    waitUntil(Collections.max(listing.all().stream().map(watch::settlesAt).toList()));
    poll();
    for (ListedFile file : listing.all()) {
      if (!tried.contains(file) && !watch.isSettled(file)) {
        report.note(
            folder.nameOf(file) + " is still being written, and is left for the next time.");
      }
    }
  }

  private void poll() {
    watch.follow(collector.files());
    heldBack = false;
    taken.refresh();
    markers = new DoneMarkers(folder);
    try {
      camel.poll(collector.route(), folder.storage(), this);
      for (ListedFile file : batch) {
        if (!heldBack && !tried.contains(file)) {
          throw folder.stoppedBefore(folder.nameOf(file));
        }
      }
    } finally {
      markers.clearSpent();
    }
  }

  /** Whether names alone will do for {@link #beginBatch(List)}. */
  public boolean readsOneFolder() {
    return !folder.readers().own().readsSubfolders();
  }

  /** Whether a name in the folder is that of a file to read, sooner or later. */
  public boolean accepts(String name) {
    return folder.isData(name);
  }

  /** Picks, from the names that a poll has listed, the files to deliver now, in their order. */
  public List<ListedFile> beginBatch(List<String> names) {
    return pick(folder.files(names));
  }

  /** The same, from the storage's own listing. */
  public List<ListedFile> beginBatch() {
    return pick(folder.files());
  }

  /** The archived files that have grown are older than those in the folder, and are read first. */
  private List<ListedFile> pick(List<ListedFile> found) {
    List<ListedFile> listed = markers.complete(found, notTaken(found));
    Instant givenDate = collector.options().asOfIn(collector.route().zone());
    markers.noteInUse(listed.stream().filter(file -> !folder.isEarly(file, givenDate)).toList());
    if (collector.route().extract() != ExtractMode.FULL) {
      for (String name : shared.overwritten(listed)) {
        report.warn(
            "%s was overwritten while it waited for this route, so only other routes have its earlier records. Ask for them again, and have each delivery named by its date."
                .formatted(name));
      }
    }
    List<ListedFile> files = notTaken(shared.tidy(listed, report));
    foundAny |= !files.isEmpty();
    listing = watch.classify(released(files), givenDate);
    // Only the first poll of a run says what waits.
    if (allSettled) {
      watch.announce(listing.early(), report);
      int unreleased = files.size() - listing.early().size();
      if (listing.all().isEmpty() && unreleased > 0) {
        report.note(
            Plural.count(unreleased, "file waits for its", "files wait for their") + " done_file.");
      }
    }
    Listing settled = watch.settled(listing);
    allSettled = settled.equals(listing);
    for (FolderWatch.Grown grown : settled.grown()) {
      if (!tried.add(grown.file())) {
        continue;
      }
      if (failed.hasCopyOf(grown.file())) {
        watch.dismiss(grown);
      } else {
        report.note(grown.loaded().name() + " has grown since it was loaded.");
        collecting().files().collectInPlace(collecting().order().inArchive(grown));
      }
    }
    batch = settled.released().stream().filter(file -> !tried.contains(file)).toList();
    return batch;
  }

  private List<ListedFile> notTaken(List<ListedFile> files) {
    return files.stream().filter(file -> taken.rowOf(file) == null).toList();
  }

  private List<ListedFile> released(List<ListedFile> files) {
    return files.isEmpty() ? files : markers.released(files, taken.names());
  }

  /** Sends a file of the batch down the route. What this throws ends the run. */
  public void deliver(int index, Consumer<FileCollector.Attempt> route) {
    ListedFile file = batch.get(index);
    tried.add(file);
    if (batch.size() > 1 || !allSettled || taken.isShared(folder.nameOf(file))) {
      collector.observer().forgoEarlyLoad();
    }
    if (taken.passesAsTouched(file)) {
      shared.archiveIfAllHaveTaken(file, report);
    } else {
      heldBack = !collecting().files().collect(collecting().order().inFolder(file), route);
    }
  }

  /** Whether the rest of the batch must wait behind a file that changed while it was read. */
  public boolean isHeldBack() {
    return heldBack;
  }

  /** Reads the files in `failed/` that the run's options select. */
  void retryFailedFiles() {
    List<ListedFile> waiting = released(notTaken(folder.files()));
    failed
        .selected(collector.options().failedFiles())
        .forEach((entry, path) -> retry(entry, path, waiting));
  }

  private void retry(FailedFile entry, Path path, List<ListedFile> waiting) {
    ListedFile file = folder.storage().isLink(path) ? null : folder.storage().describe(path);
    if (file == null) {
      report.fail(DropFolder.linkOut(entry.name()));
      return;
    }
    PendingFile pending = collecting().order().inFailed(file, entry);
    // Whatever is still in the folder would be loaded later, and count as the newer.
    Optional<ListedFile> older =
        waiting.stream()
            .filter(other -> folder.isRemote() || other.lastChange().isBefore(entry.arrivedAt()))
            .filter(other -> folder.comesBefore(other, file))
            .findFirst();
    if (older.isPresent()) {
      report.fail(
          new Failure(
              "%s is not tried, since the older %s is still in the folder. Load or remove that first."
                  .formatted(entry.name(), folder.nameOf(older.get()))));
    } else if (folder.isEarly(file, pending.givenDate())) {
      report.warn(LateFiles.waitsForItsDate(entry.name()));
    } else {
      collecting().files().collectInPlace(pending);
    }
  }

  /** Asks about the loaded files only once there is one to read, which spares an idle run. */
  private Collecting collecting() {
    if (collecting == null) {
      FileStore loaded = collector.files();
      Route route = collector.route();
      LateFiles late = new LateFiles(collector, folder, loaded.newestDate().orElse(Instant.MIN));
      Instant lastArrival = loaded.lastArrival().orElse(Instant.EPOCH);
      Spelling spelling = loaded.lastSpelling().orElse(Spelling.json(route.zone()));
      Instant asOf = collector.options().asOfIn(route.zone());
      CamelRoutes.Sender fileRoute = camel.sender(CamelRoutes.Template.FILE, route);
      collecting =
          new Collecting(
              new ArrivalOrder(shared, loaded, failed, late, asOf, lastArrival),
              new FileCollector(collector, shared, failed, late, spelling, fileRoute));
    }
    return collecting;
  }

  private void waitUntil(Instant settled) {
    Duration wait = Duration.between(Instant.now(), settled);
    if (wait.isNegative()) {
      return;
    }
    report.note("waiting " + Durations.format(wait) + " for new files to settle.");
    Threads.sleep(
        wait.plusMillis(1), e -> new Failure("stopped while waiting for files to settle", e));
  }
}
