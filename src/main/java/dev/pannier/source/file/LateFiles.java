package dev.pannier.source.file;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Extract;
import dev.pannier.collect.LaterFiles;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.state.FileStore;
import dev.pannier.state.UndoneStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a file that comes before a loaded one from overwriting newer records. */
final class LateFiles {
  private final Collector collector;
  private final Route route;
  private final boolean ordersByDate;

  /** The latest date of any loaded file. */
  private Instant newest;

  LateFiles(Collector collector, DropFolder folder, Instant newest) {
    this.collector = collector;
    this.route = collector.route();
    ordersByDate = folder.config().asOf() != null;
    this.newest = newest;
  }

  static String waitsForItsDate(String name) {
    return name
        + " is dated more than two days ahead, and waits until then. If the date is a slip, correct"
        + " its name, or give another with --as-of.";
  }

  void noteLoaded(Instant date) {
    newest = Times.max(newest, date);
  }

  boolean isLate(Instant date) {
    return date.isBefore(newest);
  }

  /** The loaded files that came after one that is read out of turn. */
  List<FileStore.Loaded> filesAfter(PendingFile pending, @Nullable Instant date) {
    if (pending.age() == PendingFile.Age.NEWEST) {
      return List.of();
    }
    return ordersByDate && date != null
        ? collector.files().datedAfter(date, pending.arrivedAt())
        : collector.files().arrivedAfter(pending.arrivedAt());
  }

  /**
   * The loaded file before which a late one takes its place in the history. A full file does if its
   * name dates it, and so does any that stands in for one that was undone.
   */
  Optional<FileStore.Loaded> successor(PendingFile pending, @Nullable Instant date) {
    if (date == null || !isLate(date) || pending.origin() == PendingFile.Origin.ARCHIVE) {
      return Optional.empty();
    }
    boolean takesPlace =
        (ordersByDate && route.extract() == ExtractMode.FULL)
            || collector
                .warehouse()
                .ask(
                    session ->
                        new UndoneStore(session, route.name()).hasFileLike(pending.name(), date));
    return takesPlace
        ? collector.files().datedAfter(date, pending.arrivedAt()).stream().findFirst()
        : Optional.empty();
  }

  /** Refuses a late file now, or has its commit do so where that depends on its records. */
  void guard(
      PendingFile pending, @Nullable Instant date, List<FileStore.Loaded> later, Extract extract) {
    if (ordersByDate && date != null && isLate(date)) {
      guardByDate(pending.name(), date, extract, !later.isEmpty());
    }
    if (later.isEmpty()) {
      return;
    }
    Failure refusal =
        new Failure(
            "%s first came before %s, which is loaded, and could overwrite newer records. Take out of it what the later files hold, unless its values are the newest. Then %s"
                .formatted(pending.name(), later.get(later.size() - 1).name(), remedy()));
    if (route.extract() == ExtractMode.FULL) {
      throw refusal;
    }
    boolean surelyOlder = pending.age() == PendingFile.Age.OLDER;
    extract.file().precedes(new LaterFiles(collector, later, surelyOlder, refusal));
  }

  private void guardByDate(String name, Instant date, Extract extract, boolean judgedByRecord) {
    Failure refusal =
        new Failure(
            "%s is dated %s, before the newest loaded file, and could overwrite newer records. To load it anyway, %s"
                .formatted(name, date, remedy()));
    boolean keepsSnapshots =
        route.targets().stream().anyMatch(target -> target.strategy() == Strategy.SNAPSHOT);
    if (keepsSnapshots || route.extract() == ExtractMode.FULL) {
      throw refusal;
    }
    if (route.extract() == ExtractMode.PARTITION) {
      extract.alongside(
          session -> {
            if (collector.files().lastOverlapsNewer(session, route.psa(), date)) {
              throw refusal;
            }
          });
    } else if (route.hasKey() && route.cursorField() == null && !judgedByRecord) {
      throw refusal;
    }
  }

  private String remedy() {
    return "give --as-of %s or later to pannier queue retry %s, or to the run that it is delivered to again."
        .formatted(newest, route.name());
  }
}
