package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.GuardRefusal;
import dev.pannier.config.ExtractMode;
import dev.pannier.error.Failure;
import dev.pannier.error.ScratchFailure;
import dev.pannier.error.UsageFailure;
import dev.pannier.format.MalformedInput;
import dev.pannier.record.Entry;
import dev.pannier.record.Expiry;
import dev.pannier.record.RunReport;
import dev.pannier.source.CamelRoutes.Sender;
import dev.pannier.source.file.PendingFile.Origin;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.source.file.storage.RemoteFailure;
import dev.pannier.state.FileStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each file of one run, given the files before it. */
public final class FileCollector {
  private record Guarded(PendingFile file, String reason) {}

  private final Collector collector;
  private final RunReport report;
  private final DropFolder folder;
  private final SharedFiles shared;
  private final TakenFiles taken;

  private final FailedFiles failed;
  private final DuplicateFiles duplicates;
  private final LateFiles late;
  private final Sender fileRoute;

  /** Files that the guard stopped, which stay until a later one is good. */
  private final List<Guarded> guarded = new ArrayList<>();

  private Spelling spelling;

  /**
   * @param spelling of the last file that was loaded
   */
  FileCollector(
      Collector collector,
      SharedFiles shared,
      FailedFiles failed,
      LateFiles late,
      Spelling spelling,
      Sender fileRoute) {
    this.collector = collector;
    this.report = collector.report();
    this.folder = shared.folder();
    this.shared = shared;
    this.taken = shared.taken();

    this.failed = failed;
    this.duplicates = new DuplicateFiles(collector, folder, failed.lastArrival());
    this.late = late;
    this.spelling = spelling;
    this.fileRoute = fileRoute;
  }

  /** Reads a file that is in `failed/` or in the archive, where it lies. */
  void collectInPlace(PendingFile file) {
    collect(file, fileRoute::send);
  }

  /**
   * Sends a file down a Camel route, and throws what Camel would only log.
   *
   * @return whether the later files may follow
   */
  boolean collect(PendingFile file, Consumer<Attempt> route) {
    Attempt attempt = new Attempt(file);
    try {
      route.accept(attempt);
    } finally {
      attempt.reading.close();
    }
    if (attempt.fatal != null) {
      throw attempt.fatal;
    }
    if (!attempt.ended) {
      throw folder.stoppedBefore(file.name());
    }
    return !attempt.holdsBack;
  }

  /** The steps of `FolderRoutes` for one file. */
  public final class Attempt {
    private final PendingFile file;
    private final FileExtract reading;
    private @Nullable Path placeInArchive;
    private boolean isSpareCopy;
    private @Nullable RuntimeException fatal;
    private boolean ended;
    private boolean holdsBack;

    private Attempt(PendingFile file) {
      this.file = file;
      this.reading = new FileExtract(collector, folder, file, spelling);
    }

    /** Begins the file's extract, and returns its batches: none if it was loaded before. */
    public Iterator<List<Entry>> open() throws IOException {
      folder.checkReadable(file);
      Instant date = folder.dateOf(file.name(), file.givenDate());
      FileChecksum checksum =
          reading.begin(date == null && file.origin() == Origin.REPLAY ? file.arrivedAt() : date);
      FileStore.Loaded namesake = duplicates.namesake(file);
      Optional<DuplicateFiles.Skip> skip = duplicates.find(file, namesake, date, checksum);
      if (skip.isPresent()) {
        return reading.skip(skip.get());
      }
      Optional<FileStore.Loaded> successor = late.successor(file, date);
      UndecidedExtract.judge(collector, file.name());
      if (successor.isPresent()) {
        reading.goBefore(successor.get());
        return reading.read();
      }
      if (namesake != null) {
        duplicates.checkGrowth(file, namesake, date, reading.extract());
      }

      List<FileStore.Loaded> later = late.filesAfter(file, date);
      if (!later.isEmpty()
          && file.origin() == Origin.ARCHIVE
          && collector.route().extract() == ExtractMode.FULL) {
        String message =
            "%s is not read again, since the later %s holds every record."
                .formatted(file.name(), later.get(0).name());
        return reading.skip(new DuplicateFiles.Skip(message, false));
      }
      late.guard(file, date, later, reading.extract());
      return reading.read();
    }

    public void add(List<Entry> batch) {
      reading.extract().add(batch);
    }

    /**
     * Commits the file, together with the entries of the guarded files that it overtakes: one that
     * a kill leaves in the folder is then still known to be the older.
     */
    public void commit() throws Exception {

      String sha256 = reading.finish();
      List<FailedFiles.Move> overtaken = new ArrayList<>();
      if (file.origin() == Origin.FOLDER && !reading.isSkipped()) {
        guarded.forEach(
            older ->
                overtaken.add(failed.planOvertaken(older.file(), older.reason(), file.name())));
      }
      Extract extract = reading.extract();
      Path place;
      try (Warehouse.Lock lock = taken.lock(file.name())) {
        place = choosePlace(sha256);
        TakenFiles.Entry entry = taken.entryFor(file, place, sha256);
        extract.alongside(
            session -> {
              failed.endReplaced(session, file);
              overtaken.forEach(move -> failed.enter(session, move));
              entry.write(session);
            });
        spelling = reading.commit(sha256, folder.relative(place));
        taken.noteCommitted(entry);
      }
      late.noteLoaded(extract.datedAt());
      reading.close();
      for (FailedFiles.Move move : overtaken) {
        report.note(
            "%s %s, since the later %s was good."
                .formatted(
                    move.pending().name(),
                    folder.isReadOnly() ? "becomes a dead letter" : "goes to failed/",
                    file.name()));
        failed.carryOut(move);
      }
      if (!overtaken.isEmpty()) {
        guarded.clear();
      }
      placeInArchive = place;
    }

    private Path choosePlace(String sha256) {
      if (file.origin().isArchived()) {
        return file.file().path();
      }
      if (taken.stays(file)) {
        return taken.placeFor(file, sha256, shared.archive());
      }
      Path original =
          taken.isShared(file.name()) && !folder.isInPlace(file.file())
              ? shared.placeOfOriginal(file.name(), sha256)
              : null;
      isSpareCopy = original != null;
      return original != null ? original : shared.archive().placeInArchive(file.fileName());
    }

    /** Puts the file away if it is committed. One that was replaced since has not been read. */
    public void archive() {
      if (placeInArchive == null) {
        return;
      }
      ended = true;
      try {
        if (taken.stays(file)) {
          shared.afterTaking(file.file(), report);
          failed.afterLeaving(file);
        } else if (!file.origin().isArchived() && folder.storage().isUnchanged(file.file())) {
          if (isSpareCopy) {
            folder.storage().delete(file.file().path());
          } else {
            shared.archive().put(file.file(), placeInArchive);
          }
          failed.afterLeaving(file);
        }
      } catch (IOException e) {
        report.fail(notArchived(file.name(), e));
      } catch (RuntimeException | Error e) {
        fatal = named(file.name(), e);
      }
    }

    /** Deals with a file that was not committed, according to who is at fault. */
    public void fail(Throwable thrown) {
      try {
        reading.close();
        blame(thrown instanceof UncheckedIOException ? requireNonNull(thrown.getCause()) : thrown);
        ended = true;
      } catch (RuntimeException e) {
        fatal = e;
      }
    }

    private void blame(Throwable cause) {
      if (cause instanceof RemoteFailure failure) {
        throw failure;
      }
      ListedFile now = folder.storage().describe(file.file().path());
      if (file.origin() == Origin.REPLAY) {
        // It was good once, and the later files must not overtake it.
        throw new Failure(
            "%s The replay stopped at %s. Run it again once that is mended, or that file is moved out of the archive."
                .formatted(
                    Failure.describe(named(file.name(), cause)),
                    folder.relative(file.file().path())),
            cause);
      } else if (now == null && folder.isRemote() && file.name().indexOf('\ufffd') >= 0) {
        // The server cannot be told which file is meant, so it cannot even be moved.
        report.fail(DropFolder.notUtf8(file.name()));
      } else if (cause instanceof FileExtract.StillChanging
          || (!file.file().equals(now) && !(cause instanceof WarehouseFailure))) {
        report.note(file.name() + " changed while it was read, and is left for the next time.");
        holdsBack =
            folder.hasFixedOrder()
                || (now != null && now.modified().equals(file.file().modified()));
      } else if (cause instanceof GuardRefusal && file.origin() == Origin.FOLDER) {
        report.fail(cause, Expiry.removalOf(file.file().path()));
        duplicates.noteRefused(file.arrivedAt());
        guarded.add(new Guarded(file, Failure.describe(cause)));
      } else if (isFaultOfFile(cause)) {
        duplicates.noteRefused(file.arrivedAt());
        failed.refuse(file, named(file.name(), cause));
      } else {
        throw named(file.name(), cause);
      }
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

  static Failure notArchived(String name, IOException cause) {
    return new Failure(
        "%s is loaded, but cannot be archived: %s. Make room in the folder, or make it writable; the file will not count twice. If the folder is not yours to change, set archive: none."
            .formatted(name, cause),
        cause);
  }

  static Failure named(String name, Throwable cause) {
    if (cause instanceof MalformedInput malformed) {
      return malformed.in(name);
    }
    if (cause instanceof Failure failure) {
      return failure;
    }
    Object reason = cause instanceof IOException ? cause : Failure.describe(cause);
    return new Failure(name + " cannot be read: " + reason, cause);
  }
}
