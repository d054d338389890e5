package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Entry;
import dev.pannier.collect.FailedFileEntries.FailedFile;
import dev.pannier.collect.FileLedger;
import dev.pannier.collect.GuardRefusal;
import dev.pannier.collect.Intake;
import dev.pannier.common.Failure;
import dev.pannier.common.RunReport;
import dev.pannier.common.ScratchFailure;
import dev.pannier.common.UsageFailure;
import dev.pannier.config.ExtractMode;
import dev.pannier.format.Malformed;
import dev.pannier.shape.Spelling;
import dev.pannier.source.file.PendingFile.Origin;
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

/** One emptying of a drop folder: the steps of {@link FileRoutes}, and what they remember. */
final class Drain {
  private record Refused(PendingFile file, String reason) {}

  private final Intake intake;
  private final RunReport report;
  private final DropFolder folder;
  private final Readings readings;
  private final FailedFiles failed;
  private final Shelves shelves;
  private final Repeats repeats;
  private final LateFiles late;
  private final ArrivalOrder order;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Set<DroppedFile> seen = new HashSet<>();

  /** Files that the guard stopped, which stay until a later one is good. */
  private final List<Refused> guarded = new ArrayList<>();

  private List<DroppedFile> offered = List.of();
  private Spelling earlier;
  private @Nullable PendingFile current;
  private @Nullable Delivery delivery;
  private @Nullable Path placeInArchive;
  private @Nullable RuntimeException fatal;
  private boolean paused;

  Drain(Intake intake, DropFolder folder, Readings readings, FailedFiles failed) {
    this.intake = intake;
    this.report = intake.report();
    this.folder = folder;
    this.readings = readings;
    this.failed = failed;
    shelves = new Shelves(folder.path(), folder.config().archive());
    repeats = new Repeats(intake, folder);
    failed.lastArrival().ifPresent(repeats::noteRefused);
    late = new LateFiles(intake, folder);
    order = new ArrivalOrder(intake, folder, failed, late);
    earlier = intake.files().lastSpelling().orElse(Spelling.json(intake.route().zone()));
  }

  /** Has a poll take those of the files that this drain has not tried yet, in the order given. */
  void take(List<DroppedFile> files, Runnable poll) {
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
    for (DroppedFile file : offered) {
      if (!paused && seen.add(file) && file.isUnchanged()) {
        passedOver(file);
      }
    }
  }

  boolean hasTried(DroppedFile file) {
    return seen.contains(file);
  }

  /** Camel follows no link out of the folder, and cannot open a name that the JVM cannot decode. */
  private void passedOver(DroppedFile file) {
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
    List<DroppedFile> waiting = folder.released();
    failed
        .selected(intake.options().failedFiles())
        .forEach((entry, path) -> retry(entry, path, waiting));
  }

  private void retry(FailedFile entry, Path path, List<DroppedFile> waiting) {
    DroppedFile file = Files.isSymbolicLink(path) ? null : DroppedFile.at(path);
    if (file == null) {
      report.fail(linkOut(entry.name()));
      return;
    }
    PendingFile pending = order.inFailed(file, entry);
    // Whatever is still in the folder would be loaded later, and count as the newer.
    Optional<DroppedFile> older =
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

  /** The steps of {@link FileRoutes}, for a file that is not in the folder that Camel polls. */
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
    DroppedFile file = offered.get(rank(name));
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
    Delivery opened = new Delivery(intake, pending, date, readings, earlier);
    delivery = opened;
    FileLedger.Loaded namesake = repeats.namesake(pending);
    Optional<Repeats.Skip> skip = repeats.find(pending, namesake, date, opened.fingerprint());
    if (skip.isPresent()) {
      return opened.skip(skip.get());
    }
    if (namesake != null) {
      repeats.checkGrowth(pending, namesake, date, opened.extract());
    }
    List<FileLedger.Loaded> later = late.filesAfter(pending, date);
    if (!later.isEmpty()
        && pending.origin() == Origin.ARCHIVE
        && intake.route().extract() == ExtractMode.FULL) {
      return opened.skip(
          new Repeats.Skip(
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
    Delivery opened = requireNonNull(delivery);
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
      if (pending.origin() != Origin.ARCHIVE && pending.file().isUnchanged()) {
        Shelves.move(pending.file().path(), requireNonNull(placeInArchive));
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
    } else if (cause instanceof Delivery.StillChanging
        || (!pending.file().isUnchanged() && !(cause instanceof WarehouseFailure))) {
      report.note(name + " changed while it was read, and is left for the next time.");
      DroppedFile now = DroppedFile.at(pending.file().path());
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
    if (cause instanceof Malformed malformed) {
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
