package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.FileConfig;
import dev.pannier.config.FileConfig.Archive;
import dev.pannier.config.FolderLocation;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The drop folders of a project, and which routes read each. */
public final class ProjectFolders {
  private record Reader(Route route, FolderLocation location, String folder, FileSelection files) {
    FileConfig config() {
      return files.config();
    }
  }

  private final Project project;
  private final Map<String, Reader> byRoute = new HashMap<>();
  private final Map<String, List<Reader>> byFolder = new HashMap<>();
  private final Map<String, Set<String>> nested = new HashMap<>();
  private final List<Reader> unlocated = new ArrayList<>();

  private final Map<String, Map<String, SettleTracker>> trackers = new ConcurrentHashMap<>();

  /** Checks what the file routes say, each by itself and about each other. */
  public ProjectFolders(Project project) {
    this.project = project;
    List<Reader> all =
        project.routes().stream()
            .filter(route -> route.config().source() instanceof FileConfig)
            .map(this::add)
            .toList();
    all.forEach(this::noteOuterFolders);
  }

  private Reader add(Route route) {
    FolderLocation location = FolderLocation.of(project, route);
    FileSelection files = new FileSelection(route, isSet(route, "include"));
    Reader reader = new Reader(route, location, location.identity(), files);
    byRoute.put(route.name(), reader);
    if (location instanceof FolderLocation.Unknown) {
      unlocated.add(reader);
    } else {
      List<Reader> others = byFolder.computeIfAbsent(reader.folder(), any -> new ArrayList<>());
      others.forEach(other -> checkSharing(reader, other));
      others.add(reader);
    }
    return reader;
  }

  private boolean isSet(Route route, String key) {
    return project.unset().stream()
        .noneMatch(
            variable ->
                route.name().equals(variable.route()) && variable.isUnder("source", "file", key));
  }

  private void checkSharing(Reader reader, Reader other) {
    if (project.hasUnsetVariables(reader.route()) || project.hasUnsetVariables(other.route())) {
      return;
    }
    if (readTheSame(reader, other)) {
      throw reader
          .route()
          .error(
              "source.file.dir",
              "the route '%s' would take the same files. Give each route its own dir, include, member, sheet or data_selector, or one route several targets."
                  .formatted(other.route().name()));
    }
    if (reader.config().archive() != other.config().archive()
        && (takeTheSameFiles(reader, other) || !moves(reader) || !moves(other))) {
      throw reader
          .route()
          .error(
              "source.file.archive",
              "the route '%s' reads this folder too. Give both the same archive."
                  .formatted(other.route().name()));
    }
  }

  private static boolean takeTheSameFiles(Reader reader, Reader other) {
    String ours = reader.config().include();
    String theirs = other.config().include();
    return Objects.equals(ours, theirs)
        || (ours == null && !other.files().readsSubfolders())
        || (theirs == null && !reader.files().readsSubfolders());
  }

  private static boolean readTheSame(Reader reader, Reader other) {
    return takeTheSameFiles(reader, other) && reader.config().part().equals(other.config().part());
  }

  private static boolean moves(Reader reader) {
    return reader.config().archive() != Archive.NONE;
  }

  /** Routes with different folders would not wait for each other. */
  private void noteOuterFolders(Reader inner) {
    String folder = inner.folder();
    for (int end = folder.lastIndexOf('/'); end > 0; end = folder.lastIndexOf('/', end - 1)) {
      String subfolder = folder.substring(end + 1);
      for (Reader outer : byFolder.getOrDefault(folder.substring(0, end), List.of())) {
        nested.computeIfAbsent(outer.folder(), any -> new HashSet<>()).add(subfolder);
        if (outer.files().enters(subfolder)
            && (moves(outer) || moves(inner))
            && !project.hasUnsetVariables(outer.route())
            && isSet(inner.route(), "archive")) {
          throw outer
              .route()
              .error(
                  "source.file.include",
                  "include reaches into %s, which is the dir of the route '%s'. Give that route this dir, and an include that begins with %1$s/."
                      .formatted(subfolder, inner.route().name()));
        }
      }
    }
  }

  /** The folder of a route whose source is `file`. Close it after use. */
  public DropFolder open(Route route) {
    Reader reader = requireNonNull(byRoute.get(route.name()));
    List<FileSelection> others =
        Stream.concat(
                byFolder.getOrDefault(reader.folder(), List.of()).stream(),
                unlocated.stream().filter(other -> mayShare(reader, other)))
            .map(Reader::files)
            .filter(files -> files != reader.files())
            .toList();
    return new DropFolder(
        project,
        route,
        new FolderReaders(
            reader.location(),
            reader.files(),
            others,
            nested.getOrDefault(reader.folder(), Set.of()),
            name -> readsElsewhere(name, reader)));
  }

  /** A new tracker for a route's folder, which knows what the other routes have seen there. */
  SettleTracker settleTracker(Route route, DropFolder folder) {
    Map<String, SettleTracker> ofFolder =
        trackers.computeIfAbsent(
            requireNonNull(byRoute.get(route.name())).folder(), any -> new ConcurrentHashMap<>());
    SettleTracker tracker =
        new SettleTracker(
            folder.config().settle(),
            () -> !folder.isReadOnly() && folder.storage().hasChangeTimes(),
            ofFolder.values());
    ofFolder.put(route.name(), tracker);
    return tracker;
  }

  private boolean readsElsewhere(String route, Reader reader) {
    Reader other = byRoute.get(route);
    return other != null
        && !(other.location() instanceof FolderLocation.Unknown)
        && !other.folder().equals(reader.folder());
  }

  /** A file that waits needlessly loses nothing, so only what could not be so is ruled out. */
  private boolean mayShare(Reader reader, Reader unlocated) {
    return (!readTheSame(reader, unlocated) || !isSet(unlocated.route(), "include"))
        && moves(unlocated)
        && ((FolderLocation.Unknown) unlocated.location()).mayBe(reader.location());
  }
}
