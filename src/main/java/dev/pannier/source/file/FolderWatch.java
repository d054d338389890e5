package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.source.Arrivals;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.source.file.storage.RemoteFailure;
import dev.pannier.state.FailedFileEntries;
import dev.pannier.state.FileStore;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What waits to be read in a drop folder and its archive. A route's runs and `serve` share one. */
final class FolderWatch implements Arrivals {
  /** Only the newest archived files are watched, so that a run's cost does not grow with them. */
  private static final int WATCHED_FILES = 500;

  /** Stands for what only the warehouse can tell, which {@link #stillWaiting} then asks. */
  private static final List<?> UNKNOWN = List.of("unknown");

  /**
   * Each look at a remote folder costs requests, and a refused login may count against its user.
   */
  private static final Duration BETWEEN_REMOTE_LOOKS = Duration.ofSeconds(5);

  private static final Duration AFTER_REMOTE_FAILURE = Duration.ofMinutes(1);
  private static final Duration BETWEEN_SEARCHES = Duration.ofMinutes(5);

  /** What a look found, and until when that stands. */
  private record Look(Supplier<List<?>> outcome, Instant until) {
    static final Look NONE = new Look(List::of, Instant.MIN);
  }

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
  private final Set<ListedFile> dismissed = ConcurrentHashMap.newKeySet();
  private volatile Map<String, String> takenVersions = Map.of();
  private volatile @Nullable Instant lastArrival;
  private volatile Look lastLook = Look.NONE;
  private volatile Look lastSearch = Look.NONE;

  FolderWatch(String route, Warehouse warehouse, DropFolder folder, SettleTracker settling) {
    this.route = route;
    this.warehouse = warehouse;
    this.folder = folder;
    this.settling = settling;
  }

  /** Learns which archived files to watch, and how long they were. */
  void follow(FileStore loadedFiles) {
    List<FileStore.Loaded> newest = loadedFiles.newest(WATCHED_FILES);
    Map<Path, FileStore.Loaded> places = new LinkedHashMap<>();
    Set<List<?>> deliveries = new HashSet<>();
    for (FileStore.Loaded loaded : newest) {
      // A file that has stayed in its place is found by the listing, if it has changed.
      if (loaded.archivedAs() != null
          && !loaded.archivedAs().equals(loaded.name())
          && !folder.isReadOnly()
          && deliveries.add(List.of(loaded.name(), loaded.arrivedAt()))) {
        places.putIfAbsent(folder.path().resolve(loaded.archivedAs()), loaded);
      }
    }
    archived = places;
    lastArrival = newest.stream().map(FileStore.Loaded::arrivedAt).reduce(Times::max).orElse(null);
    lastLook = Look.NONE;
    lastSearch = Look.NONE;
  }

  /**
   * Says what the released files wait for. A date that is given stands for the one in each name.
   */
  Listing classify(List<ListedFile> files, @Nullable Instant givenDate) {
    Listing listing = new Listing(grown(), new ArrayList<>(), new ArrayList<>());
    for (ListedFile file : files) {
      (folder.isEarly(file, givenDate) ? listing.early() : listing.released()).add(file);
    }
    settling.see(listing.all());
    return listing;
  }

  private List<Grown> grown() {
    Map<Path, FileStore.Loaded> places = requireNonNullElse(archived, Map.of());
    Map<Path, Long> sizes = new LinkedHashMap<>();
    places.forEach((path, loaded) -> sizes.put(path, loaded.bytes()));
    return folder.storage().longerThan(sizes).stream()
        .filter(file -> !dismissed.contains(file))
        .map(file -> new Grown(file, requireNonNull(places.get(file.path()))))
        .sorted(Comparator.comparing(each -> each.loaded().arrivedAt()))
        .toList();
  }

  boolean hasLoadedAny() {
    return lastArrival != null;
  }

  /** Leaves a grown file alone until it changes again. */
  void dismiss(Grown grown) {
    dismissed.add(grown.file());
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
    early.forEach(file -> report.warn(LateFiles.waitsForItsDate(folder.nameOf(file))));
    announced = Set.copyOf(early);
  }

  /** Points out a file in a subfolder that is not read, after which it starts no run. */
  void announceUnread(RunReport report) {
    UnreadSubfolders subfolders = new UnreadSubfolders(folder);
    Optional<ListedFile> unread = subfolders.find(lastArrival);
    unread.ifPresent(file -> report.warn(subfolders.warning(file)));
    unread.ifPresent(dismissed::add);
  }

  /** A file that must stay, as under the guard, stays in the list. */
  @Override
  public List<?> waiting() {
    if (lastLook.until().isBefore(Instant.now())) {
      try {
        List<?> files = look();
        Instant until = folder.isRemote() ? Instant.now().plus(BETWEEN_REMOTE_LOOKS) : Instant.MIN;
        lastLook = new Look(() -> files, until);
      } catch (RemoteFailure e) {
        Supplier<List<?>> failing =
            () -> {
              throw e;
            };
        lastLook = new Look(failing, Instant.now().plus(AFTER_REMOTE_FAILURE));
      }
    }
    return lastLook.outcome().get();
  }

  private List<?> look() {
    // A share that is no longer mounted would otherwise look like a quiet day.
    if (!folder.storage().isThere()) {
      throw new Failure("there is no folder " + folder.address());
    }
    Map<String, String> taken = takenVersions;
    List<ListedFile> found =
        folder.files().stream()
            .filter(
                file -> taken.isEmpty() || !file.version().equals(taken.get(folder.nameOf(file))))
            .toList();
    Listing ready =
        settled(classify(new DoneMarkers(folder).released(found, taken.keySet()), null));
    List<ListedFile> files = new ArrayList<>(ready.all());
    ready.early().stream().filter(file -> !announced.contains(file)).forEach(files::add);
    if (!files.isEmpty()) {
      return files;
    }
    return archived == null && hasHistory() ? UNKNOWN : found.isEmpty() ? unread() : files;
  }

  private List<?> unread() {
    if (lastSearch.until().isBefore(Instant.now())) {
      List<ListedFile> files =
          new UnreadSubfolders(folder)
              .find(lastArrival).filter(file -> !dismissed.contains(file)).stream().toList();
      lastSearch = new Look(() -> files, Instant.now().plus(BETWEEN_SEARCHES));
    }
    return lastSearch.outcome().get();
  }

  private boolean hasHistory() {
    FileArchive archive = folder.archive();
    return !folder.isReadOnly() && (archive.holdsLoadedFiles() || !archive.failedFiles().isEmpty());
  }

  @Override
  public boolean stillWaiting() {
    follow(new FileStore(warehouse, route));
    takenVersions = new SharedFiles(warehouse, folder).finished();
    if (!waiting().isEmpty()) {
      return true;
    }
    Map<String, Path> inFailed = folder.archive().failedFiles();
    return !inFailed.isEmpty()
        && !warehouse
            .ask(
                session ->
                    FailedFileScan.withoutEntry(
                        folder, session, inFailed, new FailedFileEntries(session, route).list()))
            .isEmpty();
  }

  @Override
  public void close() {
    folder.close();
  }
}
