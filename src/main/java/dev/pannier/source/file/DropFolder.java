package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.source.file.storage.FolderStorage;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.state.FilePlaces;
import dev.pannier.state.FileStore;
import dev.pannier.values.DatePattern;
import dev.pannier.values.Value;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A route's drop folder, local or remote. Nothing here needs the warehouse or a Camel context. */
public final class DropFolder implements AutoCloseable {
  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");
  private static final Comparator<Rank> OLDEST_FIRST =
      Comparator.comparing(Rank::date).thenComparing(Rank::modified).thenComparing(Rank::name);

  private record Rank(ListedFile file, Instant date, Instant modified, String name) {}

  private final Path path;
  private final FolderStorage storage;
  private final FolderReaders readers;
  private final FileConfig config;
  private final ZoneId zone;
  private final ReadContexts readContexts;

  DropFolder(Project project, Route route, FolderReaders readers) {
    this.readers = readers;
    config = readers.own().config();
    storage = FolderStorage.of(readers.location(), project, route);
    path = storage.root();
    zone = route.zone();
    readContexts = new ReadContexts(route, config.reading());
  }

  /** What the storage's paths begin with. Messages give the {@link #address}. */
  Path path() {
    return path;
  }

  String address() {
    return storage.address(path);
  }

  /** A local folder as the route's file has it, and a remote one in full. */
  String writtenAddress() {
    return storage.isRemote() || config.connection() != null || config.dir() == null
        ? address()
        : config.dir();
  }

  public boolean isRemote() {
    return storage.isRemote();
  }

  /** Whether nothing may be written here, as `archive: none` says. */
  boolean isReadOnly() {
    return config.archive() == FileConfig.Archive.NONE;
  }

  FolderStorage storage() {
    return storage;
  }

  FolderReaders readers() {
    return readers;
  }

  FileArchive archive() {
    return new FileArchive(this);
  }

  /** Deletes what Pannier archived longer ago than this, and returns how many files that was. */
  public int pruneArchive(Duration retention, FileStore loaded) {
    try {
      return isReadOnly() ? 0 : archive().prune(Instant.now().minus(retention), loaded);
    } catch (IOException e) {
      throw new Failure("cannot prune the archive of " + address() + ": " + e, e);
    }
  }

  ReadContexts readContexts() {
    return readContexts;
  }

  FileConfig config() {
    return config;
  }

  /** Every file that is the route's, oldest first. It may have taken some of them already. */
  List<ListedFile> files() {
    return oldestFirst(filesOf(readers.own()).stream());
  }

  List<ListedFile> filesOf(FileSelection reader) {
    try {
      return storage.files(
          path,
          subfolder -> reader.enters(relative(subfolder)),
          file -> readers.wants(reader, relative(file)));
    } catch (IOException e) {
      throw new Failure(
          "cannot list the folder " + address() + ": " + e + ". Check dir and its permissions.", e);
    }
  }

  /**
   * The route's files, given their names by Camel. It lists through `java.io.File`, which garbles a
   * name that is not UTF-8, and takes a folder that it may not read for an empty one.
   */
  List<ListedFile> files(List<String> names) {
    return names.isEmpty() || names.stream().anyMatch(name -> name.indexOf('\ufffd') >= 0)
        ? files()
        : oldestFirst(
            names.stream().map(path::resolve).map(storage::describe).filter(Objects::nonNull));
  }

  private List<ListedFile> oldestFirst(Stream<ListedFile> files) {
    return files.map(this::rank).sorted(OLDEST_FIRST).map(Rank::file).toList();
  }

  /** The order in which a run takes the files that it finds together. */
  Comparator<ListedFile> order() {
    return Comparator.comparing(this::rank, OLDEST_FIRST);
  }

  boolean comesBefore(ListedFile first, ListedFile second) {
    return OLDEST_FIRST.compare(rank(first), rank(second)) < 0;
  }

  /** Whether that order holds for these names when their files' times are equal. */
  boolean comesBefore(String first, String second) {
    Function<String, ListedFile> timeless =
        name -> new ListedFile(path.resolve(name), 0, Instant.EPOCH, Instant.EPOCH, null);
    return comesBefore(timeless.apply(first), timeless.apply(second));
  }

  private Rank rank(ListedFile file) {
    String name = nameOf(file);
    return new Rank(
        file,
        requireNonNullElse(dateIn(name), Instant.MIN),
        config.order() == FileConfig.Order.MODIFIED ? file.modified() : Instant.MIN,
        inNumberOrder(name));
  }

  /** Refuses a file for its name, or for where it leads. */
  void checkReadable(PendingFile file) throws IOException {
    String name = file.name();
    if (storage.isLinkOut(file.file().path())) {
      throw linkOut(name);
    }
    if (file.origin() == PendingFile.Origin.FOLDER
        && !path.resolve(name).equals(file.file().path())) {
      throw notUtf8(name);
    }
    if (config.asOf() != null && dateOf(name, file.givenDate()) == null) {
      throw new Failure(
          "%s has no date like %s in its name. Check as_of, or give the date with --as-of."
              .formatted(name, config.asOf()));
    }
  }

  String blankNote() {
    return "0 files in %s, and nothing else under that prefix. If files have been delivered, check dir and its letter case."
        .formatted(address());
  }

  static Failure linkOut(String name) {
    return new Failure(name + " is a link out of the folder. Drop the file itself.");
  }

  static Failure notUtf8(String name) {
    return new Failure(name + " has a name that is not UTF-8. Rename it.");
  }

  Failure stoppedBefore(String name) {
    return new Failure("polling " + address() + " stopped before " + name + ", which stays there.");
  }

  /** Whether a file that stays in the folder for now comes before the later ones all the same. */
  boolean hasFixedOrder() {
    return config.order() == FileConfig.Order.NAME || config.asOf() != null;
  }

  /** The extract's date by `as_of`, or null. The file's own name comes before its folders'. */
  @Nullable Instant dateIn(String name) {
    if (config.asOf() == null) {
      return null;
    }
    DatePattern pattern = DatePattern.of(config.asOf());
    Value.Time date = pattern.find(name.substring(name.lastIndexOf('/') + 1), zone);
    if (date == null && name.contains("/")) {
      date = pattern.find(name, zone);
    }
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
    Instant date = dateOf(nameOf(file), givenDate);
    Instant now = Instant.now();
    return config.asOf() != null
        && date != null
        && date.isAfter(now)
        && date.isAfter(Times.min(now, file.lastChange()).plus(FileStore.FURTHEST_AHEAD));
  }

  boolean isData(String name) {
    return readers.wants(readers.own(), name);
  }

  /** Puts each number's length before it, so that part_2 sorts before part_10. */
  private static String inNumberOrder(String name) {
    Function<MatchResult, String> counted =
        number -> (1000 + number.group(1).length()) + number.group(1);
    return NUMBER.matcher(name).replaceAll(counted) + '\0' + name;
  }

  /** A place as the warehouse names it. */
  String relative(Path place) {
    return place
        .subpath(path.getNameCount(), place.getNameCount())
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The name that a file was delivered under, wherever it lies now. */
  String nameOf(Path file) {
    return FilePlaces.nameAt(relative(file));
  }

  String nameOf(ListedFile file) {
    return nameOf(file.path());
  }

  /** The same as a path, for a file that was not renamed. It keeps a name that is not UTF-8. */
  Path deliveredPath(ListedFile file) {
    int all = file.path().getNameCount();
    return file.path().subpath(all - Path.of(nameOf(file)).getNameCount(), all);
  }

  /** Whether a file lies where it was delivered. */
  boolean isInPlace(ListedFile file) {
    return relative(file.path()).equals(nameOf(file));
  }

  @Override
  public void close() {
    storage.close();
  }
}
