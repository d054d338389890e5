package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.state.FileStore;
import dev.pannier.values.DatePattern;
import dev.pannier.values.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A route's drop folder. Nothing here needs the warehouse or Camel. */
public final class DropFolder {
  private static final Pattern IGNORED =
      Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(tmp|part|filepart|crdownload|imported)");
  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");
  private static final Comparator<Rank> OLDEST_FIRST =
      Comparator.comparing(Rank::date).thenComparing(Rank::modified).thenComparing(Rank::name);

  private record Rank(ListedFile file, Instant date, Instant modified, String name) {}

  private final Path path;
  private final FolderStorage storage;
  private final FileConfig config;
  private final ZoneId zone;
  private final ReadContexts readContexts;
  private final PathMatcher include;
  private final @Nullable DoneMarker marker;

  /** Checks the configuration of a route whose source is `file`. */
  public DropFolder(Path projectFolder, Route route) {
    config = (FileConfig) route.config().source();
    path = projectFolder.resolve(config.dir()).toAbsolutePath().normalize();
    storage = new FolderStorage(path);
    zone = route.zone();
    readContexts = new ReadContexts(route, config.reading());
    String glob = requireNonNullElse(config.include(), "*");
    if (glob.contains("/")) {
      throw route.error(
          "source.file.include",
          "include matches the names of files directly in dir, so it has no /");
    }
    try {
      include = path.getFileSystem().getPathMatcher("glob:" + glob.toLowerCase(Locale.ROOT));
    } catch (PatternSyntaxException e) {
      throw route.error(
          "source.file.include",
          "include is not a glob such as orders_*.csv: " + e.getDescription());
    }
    try {
      marker = config.doneFile() == null ? null : new DoneMarker(config.doneFile());
    } catch (IllegalArgumentException e) {
      throw route.error("source.file.done_file", String.valueOf(e.getMessage()));
    }
  }

  Path path() {
    return path;
  }

  FolderStorage storage() {
    return storage;
  }

  FileArchive archive() {
    return new FileArchive(storage, config.archive());
  }

  /** Deletes what Pannier archived longer ago than this, and returns how many files that was. */
  public int pruneArchive(Duration retention) {
    try {
      return archive().prune(Instant.now().minus(retention), this::isIncluded);
    } catch (IOException | UncheckedIOException e) {
      throw new Failure("cannot prune the archive of " + path + ": " + e, e);
    }
  }

  ReadContexts readContexts() {
    return readContexts;
  }

  FileConfig config() {
    return config;
  }

  /** Every file that is the route's to read sooner or later, oldest first. */
  List<ListedFile> files() {
    try {
      return oldestFirst(storage.list(path).stream().filter(this::isData));
    } catch (IOException e) {
      throw new Failure(
          "cannot list the folder " + path + ": " + e + ". Check dir and its permissions.", e);
    }
  }

  /**
   * The same, given their names by Camel. It lists through `java.io.File`, which garbles a name
   * that is not UTF-8, and takes a folder that it may not read for an empty one.
   */
  List<ListedFile> files(List<String> names) {
    return names.isEmpty() || names.stream().anyMatch(name -> name.indexOf('\ufffd') >= 0)
        ? files()
        : oldestFirst(names.stream().map(path::resolve));
  }

  private List<ListedFile> oldestFirst(Stream<Path> files) {
    return files
        .map(storage::describe)
        .filter(Objects::nonNull)
        .map(this::rank)
        .sorted(OLDEST_FIRST)
        .map(Rank::file)
        .toList();
  }

  /** The order in which a run takes the files that it finds together. */
  Comparator<ListedFile> order() {
    return Comparator.comparing(this::rank, OLDEST_FIRST);
  }

  boolean comesBefore(ListedFile first, ListedFile second) {
    return OLDEST_FIRST.compare(rank(first), rank(second)) < 0;
  }

  private Rank rank(ListedFile file) {
    return new Rank(
        file,
        requireNonNullElse(dateIn(file.name()), Instant.MIN),
        config.order() == FileConfig.Order.MODIFIED ? file.modified() : Instant.MIN,
        inNumberOrder(file.name()));
  }

  /** Whether a file waits for no marker. */
  boolean isReleased(ListedFile file) {
    return marker == null || markersOf(file).anyMatch(storage::exists);
  }

  /** Refuses a file for its name, or for where it leads. */
  void checkReadable(PendingFile file) throws IOException {
    String name = file.name();
    if (storage.isLinkOut(file.file().path())) {
      throw linkOut(name);
    }
    if (file.origin() == PendingFile.Origin.FOLDER
        && !path.resolve(name).equals(file.file().path())) {
      throw new Failure(name + " has a name that is not UTF-8. Rename it.");
    }
    if (config.asOf() != null && dateOf(name, file.givenDate()) == null) {
      throw new Failure(
          "%s has no date like %s in its name. Check as_of, or give the date with --as-of."
              .formatted(name, config.asOf()));
    }
  }

  static Failure linkOut(String name) {
    return new Failure(name + " is a link out of the folder. Drop the file itself.");
  }

  Failure stoppedBefore(String name) {
    return new Failure("polling " + path + " stopped before " + name + ", which stays there.");
  }

  /** Whether a file that stays in the folder for now comes before the later ones all the same. */
  boolean hasFixedOrder() {
    return config.order() == FileConfig.Order.NAME || config.asOf() != null;
  }

  /** The extract's date by `as_of`, or null. */
  @Nullable Instant dateIn(String name) {
    Value.Time date = config.asOf() == null ? null : DatePattern.of(config.asOf()).find(name, zone);
    return date == null ? null : date.instant(zone);
  }

  @Nullable Instant dateOf(String name, @Nullable Instant givenDate) {
    return givenDate != null ? givenDate : dateIn(name);
  }

  /**
   * Whether a file must wait for its date. One that came far ahead of it waits to the end, since
   * the files of the last days before it would otherwise be late.
   */
  boolean isEarly(ListedFile file, @Nullable Instant givenDate) {
    Instant date = dateOf(file.name(), givenDate);
    Instant now = Instant.now();
    return config.asOf() != null
        && date != null
        && date.isAfter(now)
        && date.isAfter(Times.min(now, file.lastChange()).plus(FileStore.FURTHEST_AHEAD));
  }

  /** Deletes the markers of files that have left, so that they release no later file. */
  void clearMarkers(List<ListedFile> released) {
    Set<Path> spent = new HashSet<>();
    released.forEach(file -> markersOf(file).forEach(spent::add));
    released.stream()
        .filter(file -> storage.exists(file.path()))
        .flatMap(this::markersOf)
        .forEach(spent::remove);
    for (Path done : spent) {
      try {
        storage.delete(done);
      } catch (IOException e) {
        throw new Failure(
            "cannot delete the done_file " + done + ": " + e + ". Make the folder writable.", e);
      }
    }
  }

  private Stream<Path> markersOf(ListedFile file) {
    return marker == null
        ? Stream.empty()
        : marker.namesFor(file.name()).stream().map(path::resolve);
  }

  private boolean isData(Path file) {
    return isData(file.getFileName().toString());
  }

  boolean isData(String name) {
    return !IGNORED.matcher(name).matches()
        && (marker == null || !marker.isMarker(name))
        && isIncluded(name);
  }

  private boolean isIncluded(String name) {
    return config.include() == null || include.matches(Path.of(name.toLowerCase(Locale.ROOT)));
  }

  /** Puts each number's length before it, so that part_2 sorts before part_10. */
  private static String inNumberOrder(String name) {
    Function<MatchResult, String> counted =
        number -> (1000 + number.group(1).length()) + number.group(1);
    return NUMBER.matcher(name).replaceAll(counted) + '\0' + name;
  }

  /**
   * The route's files in `failed/`, by their relative paths. The map is needed since a name that is
   * not UTF-8 cannot be found again from its text.
   */
  Map<String, Path> failedFiles() {
    Map<String, Path> files = new LinkedHashMap<>();
    archive().failedFiles().stream()
        .filter(this::isData)
        .sorted()
        .forEach(file -> files.put(relative(file), file));
    return files;
  }

  /** A place as the warehouse names it. */
  String relative(Path place) {
    return path.relativize(place).toString();
  }
}
