package dev.pannier.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.FileConfig;
import dev.pannier.config.PathGlob;
import dev.pannier.config.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Which of a folder's files a route takes. A name is a file's path from the folder. */
public final class FileSelection {
  private static final Pattern IGNORED =
      Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(tmp|part|filepart|crdownload|imported)");

  /** Pannier's own, and the one in which Spark writes. */
  private static final Pattern NO_DELIVERIES = Pattern.compile("archive|failed|undone|_temporary");

  private static final Pattern SLASH_IN_BRACES = Pattern.compile("\\{[^}]*/");

  private final String route;
  private final FileConfig config;
  private final String glob;
  private final PathGlob include;
  private final PathGlob lastPart;

  /** For the subfolders at each depth, up to the first from which any may follow. */
  private final List<PathGlob> folders = new ArrayList<>();

  private final boolean anyDepth;
  private final @Nullable DoneMarker marker;

  /**
   * Checks `include` and `done_file`.
   *
   * @param known false if a variable in `include` is not set, so that any file may be the route's
   */
  FileSelection(Route route, boolean known) {
    this.route = route.name();
    this.config = (FileConfig) route.config().source();
    String written = known ? requireNonNullElse(config.include(), "*") : "**/*";
    if (written.matches("/.*|(.*/)?\\.\\./.*|.*/")) {
      throw route.error(
          "source.file.include", "include matches files within dir, such as *.csv or **/*.csv");
    }
    this.glob = written;
    String within = glob.replaceFirst("^\\./", "");
    try {
      // As in a shell, **/ also stands for no folder at all.
      include = new PathGlob(within.replaceAll("(?<=^|/)\\*\\*/(?![^{]*})", "{**/,}"));
      boolean irregular = SLASH_IN_BRACES.matcher(within).find();
      List<String> parts = List.of(within.split("/", -1));
      anyDepth = irregular || (parts.size() > 1 && within.contains("**"));
      lastPart = new PathGlob(irregular ? "*" : parts.get(parts.size() - 1));
      parts.stream()
          .limit(irregular ? 0 : parts.size() - 1)
          .takeWhile(part -> !part.contains("**"))
          .forEach(part -> folders.add(new PathGlob(part)));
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

  /** Whether a route passes over the file at this path, whatever its `include`. */
  public static boolean isIgnored(String name) {
    List<String> parts = List.of(name.split("/", -1));
    return IGNORED.matcher(lastPart(name)).matches()
        || !parts.stream().limit(parts.size() - 1L).allMatch(FileSelection::mayHoldDeliveries);
  }

  String route() {
    return route;
  }

  FileConfig config() {
    return config;
  }

  @Nullable DoneMarker marker() {
    return marker;
  }

  /** Whether `include` says where the files lie, be it with ./ only. */
  boolean namesFolders() {
    return glob.contains("/");
  }

  boolean readsSubfolders() {
    return anyDepth || !folders.isEmpty();
  }

  static boolean mayHoldDeliveries(String folderName) {
    return !IGNORED.matcher(folderName).matches() && !NO_DELIVERIES.matcher(folderName).matches();
  }

  /** Whether any file at or below a subfolder may be the route's. */
  boolean enters(String subfolder) {
    if (!readsSubfolders()) {
      return false;
    }
    String[] parts = subfolder.split("/", -1);
    for (int depth = 0; depth < parts.length; depth++) {
      boolean fits = depth < folders.size() ? folders.get(depth).matches(parts[depth]) : anyDepth;
      if (!fits || !mayHoldDeliveries(parts[depth])) {
        return false;
      }
    }
    return true;
  }

  boolean isData(String name) {
    return isIncluded(name) && isDelivery(lastPart(name));
  }

  /** Whether a file of this name would be the route's, if it lay in the right folder. */
  boolean isLikeData(String name) {
    return isDelivery(lastPart(name)) && lastPart.matches(lastPart(name));
  }

  boolean isIncluded(String name) {
    int slash = name.lastIndexOf('/');
    return (slash < 0 || enters(name.substring(0, slash)))
        && (glob.equals("*") || include.matches(name));
  }

  private boolean isDelivery(String fileName) {
    return !IGNORED.matcher(fileName).matches() && !isMarker(fileName);
  }

  boolean isMarker(String name) {
    return marker != null && marker.isMarker(lastPart(name));
  }

  private static String lastPart(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }
}
