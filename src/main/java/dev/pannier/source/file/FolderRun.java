package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Collector;
import dev.pannier.collect.GuardRefusal;
import dev.pannier.config.ExtractMode;
import dev.pannier.error.Failure;
import dev.pannier.error.ScratchFailure;
import dev.pannier.error.UsageFailure;
import dev.pannier.format.MalformedInput;
import dev.pannier.record.Entry;
import dev.pannier.record.RunReport;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.state.FileStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One emptying of a drop folder: the steps of {@code FolderRoutes}, and what they remember. */
final class FolderRun {
  private record Refused(PendingFile file, String reason) {}

  private final Collector collector;
  private final RunReport report;
  private final DropFolder folder;
  private final ReadContexts readContexts;
  private final FailedFiles failed;
  private final FileArchive shelves;
  private final DuplicateFiles repeats;
  private final LateFiles late;
  private final ArrivalOrder order;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Set<ListedFile> seen = new HashSet<>();

  /** Files that the guard stopped, which stay until a later one is good. */
  private final List<Refused> guarded = new ArrayList<>();

  private List<ListedFile> offered = List.of();
  private Spelling earlier;
  private @Nullable PendingFile current;
  private @Nullable FileExtract delivery;
  private @Nullable Path placeInArchive;
  private @Nullable RuntimeException fatal;
  private boolean paused;

  FolderRun(Collector collector, DropFolder folder, ReadContexts readContexts, FailedFiles failed) {
    this.collector = collector;
    this.report = collector.report();
    this.folder = folder;
    this.readContexts = readContexts;
    this.failed = failed;
    shelves = folder.archive();
    repeats = new DuplicateFiles(collector, folder);
    failed.lastArrival().ifPresent(repeats::noteRefused);
    late = new LateFiles(collector, folder);
    order = new ArrivalOrder(collector, folder, failed, late);
    earlier = collector.files().lastSpelling().orElse(Spelling.json(collector.route().zone()));
  }

  /** Has a poll take those of the files that this drain has not tried yet, in the order given. */
  void take(List<ListedFile> files, Runnable poll) {
    offered = files.stream().filter(file -> !seen.contains(file)).toList();
    ranks.clear();
    offered.forEach(file -> ranks.put(file.name(), ranks.size()));
    paused = false;
    if (!offered.isEmpty()) {
      poll.run();
    }
    if (fatal != null) {
      throw fatal;
    }
    for (ListedFile file : offered) {
      if (!paused && seen.add(file) && folder.storage().isUnchanged(file)) {
        passedOver(file);
      }
    }
  }

  boolean hasTried(ListedFile file) {
    return seen.contains(file);
  }

  /** Camel follows no link out of the folder, and cannot open a name that the JVM cannot decode. */
  private void passedOver(ListedFile file) {
    boolean link = Files.isSymbolicLink(file.path());
    if (!link && file.name().indexOf('\ufffd') < 0) {
      throw new Failure(
          "polling " + folder.path() + " stopped before " + file.name() + ", which stays there.");
    }
    failed.refuse(
        order.inFolder(file),
        link
            ? linkOut(file.name())
            : new Failure(file.name() + " has a name that is not UTF-8. Rename it."));
  }

  private static Failure linkOut(String name) {
    return new Failure(name + " is a link out of the folder. Drop the file itself.");
  }

  /** Reads an archived file that has grown, where it lies. */
  void readAgain(FolderWatch.Grown grown) {
    if (seen.add(grown.file())) {
      report.note(grown.loaded().name() + " has grown since it was loaded.");
      read(order.inArchive(grown));
    }
  }

  /** Reads the files in `failed/` that the run's options select, where they lie. */
  void retry() {
    List<ListedFile> waiting = folder.released();
    failed
        .selected(collector.options().failedFiles())
        .forEach((entry, path) -> retry(entry, path, waiting));
  }

  private void retry(FailedFile entry, Path path, List<ListedFile> waiting) {
    ListedFile file = Files.isSymbolicLink(path) ? null : folder.storage().describe(path);
    if (file == null) {
      report.fail(linkOut(entry.name()));
      return;
    }
    PendingFile pending = order.inFailed(file, entry);
    // Whatever is still in the folder would be loaded later, and count as the newer.
    Optional<ListedFile> older =
        waiting.stream()
            .filter(
                other ->
                    other.lastChange().isBefore(entry.arrivedAt())
                        && folder.comesBefore(other, file))
            .findFirst();
    if (older.isPresent()) {
      report.fail(
          new Failure(
              "%s is not tried, since the older %s is still in the folder. Load or remove that first."
                  .formatted(entry.name(), older.get().name())));
    } else if (folder.isEarly(file, pending.givenDate())) {
      report.warn(LateFiles.waitsForItsDate(entry.name()));
    } else {
      read(pending);
    }
  }

  /** The steps of {@code FolderRoutes}, for a file that is not in the folder that Camel polls. */
  private void read(PendingFile pending) {
    try {
      open(pending).forEachRemaining(this::add);
      commit();
      archive();
    } catch (Exception e) {
      fail(pending.name(), e);
    } finally {
      closeDelivery();
    }
    if (fatal != null) {
      throw fatal;
    }
  }

  /** A file's place in the order, or -1 if it is not to be taken now. */
  int rank(String name) {
    return ranks.getOrDefault(name, -1);
  }

  boolean goesOn() {
    return fatal == null && !paused;
  }

  /** Begins the file's extract, and returns its batches: none if it was loaded before. */
  Iterator<List<Entry>> open(String name) throws IOException {
    ListedFile file = offered.get(rank(name));
    seen.add(file);
    current = null;
    return open(order.inFolder(file));
  }

  private Iterator<List<Entry>> open(PendingFile pending) throws IOException {
    current = pending;
    String name = pending.name();
    Instant date = folder.dateOf(name, pending.givenDate());
    String pattern = folder.config().asOf();
    if (pattern != null && date == null) {
      throw new Failure(
          name
              + " has no date like "
              + pattern
              + " in its name. Check as_of, or give the date with --as-of.");
    }
    FileExtract opened =
        new FileExtract(collector, folder.storage(), pending, date, readContexts, earlier);
    delivery = opened;
    FileStore.Loaded namesake = repeats.namesake(pending);
    Optional<DuplicateFiles.Skip> skip = repeats.find(pending, namesake, date, opened.checksum());
    if (skip.isPresent()) {
      return opened.skip(skip.get());
    }
    if (namesake != null) {
      repeats.checkGrowth(pending, namesake, date, opened.extract());
    }
    List<FileStore.Loaded> later = late.filesAfter(pending, date);
    if (!later.isEmpty()
        && pending.origin() == Origin.ARCHIVE
        && collector.route().extract() == ExtractMode.FULL) {
      return opened.skip(
          new DuplicateFiles.Skip(
              name
                  + " is not read again, since the later "
                  + later.get(0).name()
                  + " holds every record.",
              false));
    }
    late.guard(pending, date, later, opened.extract());
    return opened.read();
  }

  void add(List<Entry> batch) {
    requireNonNull(delivery).extract().add(batch);
  }

  /**
   * Commits the file, together with the entries of the guarded files that it overtakes: one that a
   * kill leaves in the folder is then still known to be the older.
   */
  void commit() throws Exception {
    PendingFile pending = requireNonNull(current);
    FileExtract opened = requireNonNull(delivery);
    boolean overtakes = pending.origin() == Origin.FOLDER && !opened.isSkipped();
    List<FailedFiles.Move> overtaken =
        guarded.stream()
            .filter(refused -> overtakes)
            .map(refused -> failed.planOvertaken(refused.file(), refused.reason(), pending.name()))
            .toList();
    opened
        .extract()
        .alongside(
            session -> {
              failed.endReplaced(session, pending);
              overtaken.forEach(move -> failed.enter(session, move));
            });
    Path place =
        pending.origin() == Origin.ARCHIVE
            ? pending.file().path()
            : shelves.placeInArchive(pending.fileName());
    placeInArchive = place;
    earlier = opened.commit(folder.path().relativize(place).toString());
    late.noteLoaded(opened.extract().datedAt());
    closeDelivery();
    for (FailedFiles.Move move : overtaken) {
      report.note(
          move.pending().name()
              + " goes to failed/, since the later "
              + pending.name()
              + " was good.");
      failed.carryOut(move);
    }
    if (overtakes) {
      guarded.clear();
    }
  }

  /** Puts away the file whose records were just committed. */
  void archive() {
    PendingFile pending = requireNonNull(current);
    try {
      // A file that was replaced since the commit has not been read.
      if (pending.origin() != Origin.ARCHIVE && folder.storage().isUnchanged(pending.file())) {
        folder.storage().move(pending.file().path(), requireNonNull(placeInArchive));
        failed.afterLeaving(pending);
      }
    } catch (IOException e) {
      report.fail(
          new Failure(
              pending.name()
                  + " is loaded, but cannot be archived: "
                  + e
                  + ". Make room in the folder, or make it writable; the file will not count"
                  + " twice.",
              e));
    }
  }

  /** Deals with a file that was not committed, according to who is at fault. */
  void fail(String name, Throwable thrown) {
    closeDelivery();
    Throwable cause =
        thrown instanceof UncheckedIOException ? requireNonNull(thrown.getCause()) : thrown;
    PendingFile pending = current;
    if (pending == null) {
      fatal = named(name, cause);
    } else if (cause instanceof FileExtract.StillChanging
        || (!folder.storage().isUnchanged(pending.file())
            && !(cause instanceof WarehouseFailure))) {
      report.note(name + " changed while it was read, and is left for the next time.");
      ListedFile now = folder.storage().describe(pending.file().path());
      paused =
          folder.hasFixedOrder()
              || (now != null && now.modified().equals(pending.file().modified()));
    } else if (cause instanceof GuardRefusal && pending.origin() == Origin.FOLDER) {
      report.fail(cause);
      repeats.noteRefused(pending.arrivedAt());
      guarded.add(new Refused(pending, Failure.describe(cause)));
    } else if (isFaultOfFile(cause)) {
      setAside(pending, named(name, cause));
    } else {
      fatal = named(name, cause);
    }
  }

  /** Camel would only log what its error handler throws. */
  private void setAside(PendingFile pending, Failure failure) {
    repeats.noteRefused(pending.arrivedAt());
    try {
      failed.refuse(pending, failure);
    } catch (RuntimeException e) {
      fatal = e;
    }
  }

  /** An exception that nobody foresaw is a bug of Pannier's, for which no file is set aside. */
  private static boolean isFaultOfFile(Throwable cause) {
    if (cause instanceof WarehouseFailure failure) {
      return failure.isCausedByValue();
    }
    return cause instanceof AccessDeniedException
        || (cause instanceof Failure
            && !Thread.currentThread().isInterrupted()
            && !(cause instanceof ScratchFailure)
            && !(cause instanceof UsageFailure)
            && !(cause.getCause() instanceof Error));
  }

  static Failure named(String name, Throwable cause) {
    if (cause instanceof MalformedInput malformed) {
      return malformed.in(name);
    }
    if (cause instanceof Failure failure) {
      return failure;
    }
    return new Failure(
        name
            + " cannot be read: "
            + (cause instanceof IOException ? cause : Failure.describe(cause)),
        cause);
  }

  void closeDelivery() {
    if (delivery != null) {
      delivery.close();
      delivery = null;
    }
  }
}
