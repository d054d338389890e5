package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Failure;
import dev.pannier.record.RunReport;
import dev.pannier.source.Arrivals;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.FailedFileEntries.Held;
import dev.pannier.state.FileStore;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What waits to be read in a drop folder and its archive. A route's runs and `serve` share one. */
final class FolderWatch implements Arrivals {
  /** Only the newest archived files are watched, so that a run's cost does not grow with them. */
  private static final int WATCHED_FILES = 500;

  /** Stands for what only the warehouse can tell, which {@link #stillWaiting} then asks. */
  private static final List<?> UNKNOWN = List.of("unknown");

  /** An archived file that is longer than when it was loaded. */
  record Grown(ListedFile file, FileStore.Loaded loaded) {}

  /**
   * What there is to read, oldest first.
   *
   * @param early the files that wait for their date, and are not among the released
   */
  record Listing(List<Grown> grown, List<ListedFile> released, List<ListedFile> early) {
    static final Listing EMPTY = new Listing(List.of(), List.of(), List.of());

    List<ListedFile> all() {
      return Stream.concat(grown.stream().map(Grown::file), released.stream()).toList();
    }
  }

  private final String route;
  private final Warehouse warehouse;
  private final DropFolder folder;
  private final SettleTracker settling;
  private volatile @Nullable Map<Path, FileStore.Loaded> archived;
  private volatile Set<ListedFile> announced = Set.of();

  FolderWatch(String route, Warehouse warehouse, DropFolder folder) {
    this.route = route;
    this.warehouse = warehouse;
    this.folder = folder;
    this.settling = new SettleTracker(folder.config().settle(), folder.storage()::hasChangeTimes);
  }

  /** Learns which archived files to watch, and how long they were. */
  void follow(FileStore loadedFiles) {
    Map<Path, FileStore.Loaded> places = new HashMap<>();
    for (FileStore.Loaded loaded : loadedFiles.newest(WATCHED_FILES)) {
      if (loaded.archivedAs() != null) {
        places.putIfAbsent(folder.path().resolve(loaded.archivedAs()), loaded);
      }
    }
    archived = places;
  }

  /**
   * Says what the folder's files wait for. A date that is given stands for the one in each name.
   */
  Listing classify(List<ListedFile> files, @Nullable Instant givenDate) {
    Listing listing = new Listing(grown(), new ArrayList<>(), new ArrayList<>());
    for (ListedFile file : files.stream().filter(folder::isReleased).toList()) {
      (folder.isEarly(file, givenDate) ? listing.early() : listing.released()).add(file);
    }
    settling.see(listing.all());
    return listing;
  }

  private List<Grown> grown() {
    Map<Path, FileStore.Loaded> places = requireNonNullElse(archived, Map.of());
    FolderStorage storage = folder.storage();
    List<Grown> grown = new ArrayList<>();
    places.forEach(
        (path, loaded) -> {
          ListedFile file =
              storage.isLongerThan(path, loaded.bytes()) ? storage.describe(path) : null;
          if (file != null) {
            grown.add(new Grown(file, loaded));
          }
        });
    grown.sort(Comparator.comparing(each -> each.loaded().arrivedAt()));
    return grown;
  }

  /** The settled files, short of any that would overtake an older one that is being written. */
  Listing settled(Listing listing) {
    return new Listing(
        listing.grown().stream().filter(grown -> isSettled(grown.file())).toList(),
        listing.released().stream().takeWhile(this::isSettled).toList(),
        listing.early());
  }

  Instant settlesAt(ListedFile file) {
    return settling.settlesAt(file);
  }

  boolean isSettled(ListedFile file) {
    return !settlesAt(file).isAfter(Instant.now());
  }

  /** Says that these files wait for their date, after which they start no run until then. */
  void announce(List<ListedFile> early, RunReport report) {
    early.forEach(file -> report.warn(LateFiles.waitsForItsDate(file.name())));
    announced = Set.copyOf(early);
  }

  /** A file that must stay, as under the guard, stays in the list. */
  @Override
  public List<?> waiting() {
    // A share that is no longer mounted would otherwise look like a quiet day.
    if (!folder.storage().isDirectory(folder.path())) {
      throw new Failure("there is no folder " + folder.path());
    }
    Listing ready = settled(classify(folder.files(), null));
    List<ListedFile> files = new ArrayList<>(ready.all());
    ready.early().stream().filter(file -> !announced.contains(file)).forEach(files::add);
    return files.isEmpty() && archived == null && hasHistory() ? UNKNOWN : files;
  }

  private boolean hasHistory() {
    FileArchive archive = folder.archive();
    return archive.holdsLoadedFiles() || !archive.failedFiles().isEmpty();
  }

  @Override
  public boolean stillWaiting() {
    follow(new FileStore(warehouse, route));
    if (!waiting().isEmpty()) {
      return true;
    }
    List<Held> known = warehouse.ask(session -> new FailedFileEntries(session, route).list());
    return !FailedFileScan.withoutEntry(folder.failedFiles(), known).isEmpty();
  }
}
