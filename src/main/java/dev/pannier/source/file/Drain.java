package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.collect.Entry;
import dev.pannier.collect.GuardRefusal;
import dev.pannier.collect.Intake;
import dev.pannier.common.Failure;
import dev.pannier.common.ScratchFailure;
import dev.pannier.common.UsageFailure;
import dev.pannier.format.Malformed;
import dev.pannier.shape.Spelling;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One emptying of a drop folder: the steps of {@link FileRoutes}, and what they remember. */
final class Drain {
  private record Refused(DroppedFile file, String reason) {}

  private final Intake intake;
  private final DropFolder folder;
  private final Readings readings;
  private final Shelves shelves;
  private final @Nullable Instant asOf;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Set<DroppedFile> seen = new HashSet<>();

  /** Files that the guard stopped, which stay until a later one is good. */
  private final List<Refused> guarded = new ArrayList<>();

  private List<DroppedFile> offered = List.of();
  private Spelling earlier;
  private Instant newest;
  private @Nullable Delivery delivery;
  private @Nullable Instant deliveryDate;
  private @Nullable RuntimeException fatal;
  private boolean paused;

  Drain(Intake intake, DropFolder folder, Readings readings) {
    this.intake = intake;
    this.folder = folder;
    this.readings = readings;
    shelves = new Shelves(folder.path(), folder.config().archive());
    asOf = intake.options().asOfIn(intake.route().zone());
    earlier = intake.files().lastSpelling().orElse(Spelling.json(intake.route().zone()));
    newest = intake.files().newestDate().orElse(Instant.MIN);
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

  /** Camel follows no link out of the folder, and cannot open a name that the JVM cannot decode. */
  private void passedOver(DroppedFile file) {
    boolean link = Files.isSymbolicLink(file.path());
    if (!link && file.name().indexOf('\ufffd') < 0) {
      throw new Failure(
          "polling " + folder.path() + " stopped before " + file.name() + ", which stays there.");
    }
    String reason =
        file.name()
            + (link
                ? " is a link out of the folder. Drop the file itself."
                : " has a name that is not UTF-8. Rename it.");
    intake.report().fail(new Failure(reason));
    moveToFailed(file, reason);
  }

  /** A file's place in the order, or -1 if it is not to be taken now. */
  int rank(String name) {
    return ranks.getOrDefault(name, -1);
  }

  boolean goesOn() {
    return fatal == null && !paused;
  }

  /** Begins the file's extract, and returns its batches: none if it was loaded before. */
  Iterator<List<Entry>> open(String name) throws Exception {
    DroppedFile file = offered.get(rank(name));
    seen.add(file);
    Instant date = asOf != null ? asOf : folder.dateIn(name);
    String pattern = folder.config().asOf();
    if (pattern != null && date == null) {
      throw new Failure(
          name
              + " has no date like "
              + pattern
              + " in its name. Check as_of, or give the date with --as-of.");
    }
    if (pattern != null && date != null) {
      LateFiles.refuseFarFuture(name, date);
    }
    deliveryDate = date;
    delivery = new Delivery(intake, file, date, readings, earlier);
    if (!delivery.isNew()) {
      return Collections.emptyIterator();
    }
    if (pattern != null && date != null && date.isBefore(newest)) {
      LateFiles.guard(intake, delivery.extract(), name, date, newest);
    }
    return delivery.read();
  }

  void add(List<Entry> batch) {
    requireNonNull(delivery).extract().add(batch);
  }

  void commit() throws Exception {
    earlier = requireNonNull(delivery).commit();
    if (deliveryDate != null && deliveryDate.isAfter(newest)) {
      newest = deliveryDate;
    }
    closeDelivery();
  }

  /** Puts away a file whose records are committed. */
  void archive(String name) {
    for (Refused refused : guarded) {
      intake
          .report()
          .note(refused.file().name() + " goes to failed/, since the later " + name + " was good.");
      moveToFailed(refused.file(), refused.reason() + " The later " + name + " took its place.");
    }
    guarded.clear();
    DroppedFile file = offered.get(rank(name));
    try {
      // A file that was replaced since the commit has not been read.
      if (file.isUnchanged()) {
        shelves.archive(file);
      }
    } catch (IOException e) {
      intake
          .report()
          .fail(
              new Failure(
                  name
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
    DroppedFile file = offered.get(rank(name));
    Throwable cause =
        thrown instanceof UncheckedIOException ? requireNonNull(thrown.getCause()) : thrown;
    if (cause instanceof Delivery.StillChanging
        || (!file.isUnchanged() && !(cause instanceof WarehouseFailure))) {
      intake.report().note(name + " changed while it was read, and is left for the next time.");
      paused = folder.hasFixedOrder();
    } else if (cause instanceof GuardRefusal) {
      intake.report().fail(cause);
      guarded.add(new Refused(file, Failure.describe(cause)));
    } else if (isFaultOfFile(cause)) {
      Failure failure = named(name, cause);
      intake.report().fail(failure);
      moveToFailed(file, Failure.describe(failure));
    } else {
      fatal = named(name, cause);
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

  private void moveToFailed(DroppedFile file, String reason) {
    try {
      if (file.isUnchanged()) {
        shelves.fail(file, reason);
      }
    } catch (IOException e) {
      intake
          .report()
          .fail(
              new Failure(
                  file.name()
                      + " cannot be moved to failed/: "
                      + e
                      + ". Make room in the folder, or make it writable.",
                  e));
    }
  }

  void closeDelivery() {
    if (delivery != null) {
      delivery.close();
      delivery = null;
    }
  }
}
