package dev.pannier.add;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Drafts the route for a file, or one for each table that a folder holds. */
final class FileDrafts {
  private static final int DEEPEST_SUBFOLDER = 6;
  static final Setting LEAVE_FILES =
      Setting.of(
          "archive", "none", "files stay where they are, as this is not the project's inbox/");

  private final Drafting drafting;
  private final Path project;
  private final Path folder;
  private final LocalFolder local;

  private FileDrafts(Drafting drafting, Path folder) {
    this.drafting = drafting;
    this.project = drafting.project().folder();
    this.folder = folder;
    this.local = new LocalFolder(drafting, folder);
  }

  static List<Draft> of(Drafting drafting, Path path) {
    if (Files.isDirectory(path)) {
      return new FileDrafts(drafting, path).ofFolder();
    }
    // A route follows no link out of its folder.
    Path file = Files.isSymbolicLink(path) ? Uncheck.get(path::toRealPath) : path;
    return new NamedFileDraft(drafting, requireNonNull(file.getParent())).of(file);
  }

  private List<Draft> ofFolder() {
    List<FileFamily> direct = LocalFolder.families(local.files(1).stream());
    String within = direct.isEmpty() ? "**/" : "";
    List<String> files = local.files(direct.isEmpty() ? DEEPEST_SUBFOLDER : 1);
    List<FileFamily> families = LocalFolder.families(files.stream());
    if (families.size() > LocalFolder.MOST_FAMILIES) {
      throw new UsageFailure(
          "%s has files of more than %d different names. Give pannier add one of the files, and then widen its route's include."
              .formatted(folder, LocalFolder.MOST_FAMILIES));
    }
    Map<FileFamily, FileSample> samples = new LinkedHashMap<>();
    for (FileFamily family : families) {
      try {
        FileSample sample = sample(family);
        if (sample.lacks("format")) {
          drafting.leaveOut(family.example(), "its extension names no format.");
        } else {
          samples.put(family, sample);
        }
      } catch (UsageFailure wrongOption) {
        throw wrongOption;
      } catch (Failure unreadable) {
        drafting.leaveOut(family.example(), Failure.describe(unreadable));
      }
    }
    if (samples.isEmpty()) {
      drafting.notes().add(0, folder + " has no file to take a sample of. Put a first one there.");
      throw new UsageFailure(String.join("\n", drafting.notes()));
    }
    if (direct.isEmpty()) {
      samples.forEach((family, sample) -> requireOneTable(family, sample, files));
    }
    return isOneTable(samples)
        ? whole(samples, within, families)
        : apart(samples, within, families);
  }

  private FileSample sample(FileFamily family) {
    String name = family.hasSubject() ? family.subject() : local.folderName();
    return local.sample(name, family.ownName(), family);
  }

  /**
   * Subfolders may be partitions of one table, or a table each, with files that are named alike.
   */
  private void requireOneTable(FileFamily family, FileSample sample, List<String> files) {
    Map<String, FileFamily> byPlace = new LinkedHashMap<>();
    files.stream()
        .map(FileFamily::ofListed)
        .filter(each -> each.glob().equalsIgnoreCase(family.glob()))
        .forEach(each -> byPlace.putIfAbsent(each.place(), each));
    byPlace.values().stream()
        .skip(1)
        .limit(LocalFolder.MOST_FAMILIES)
        .filter(other -> hasOtherColumns(other, sample))
        .findFirst()
        .ifPresent(
            other -> {
              throw new UsageFailure(
                  "%s and %s have different columns. Give pannier add each table's subfolder, or if they are one table, --set 'include=**/%s'."
                      .formatted(family.example(), other.example(), family.anyName()));
            });
  }

  private boolean hasOtherColumns(FileFamily other, FileSample sample) {
    try {
      Set<String> fields = sample(other).fields();
      return !fields.isEmpty() && !sample.fields().isEmpty() && !fields.equals(sample.fields());
    } catch (Failure unreadable) {
      // A run will say what is wrong with it.
      return false;
    }
  }

  static boolean isOneTable(Map<FileFamily, FileSample> samples) {
    Set<Set<String>> shapes = samples.values().stream().map(FileSample::fields).collect(toSet());
    return samples.size() == 1
        || (shapes.size() == 1 && !shapes.contains(Set.<String>of()) && !keysClash(samples));
  }

  /** In one table, customer 1 would be overwritten by supplier 1. */
  private static boolean keysClash(Map<FileFamily, FileSample> samples) {
    Map<List<String>, FileFamily> owners = new HashMap<>();
    return samples.entrySet().stream()
        .anyMatch(
            each ->
                each.getValue()
                    .keys()
                    .map(key -> owners.computeIfAbsent(key, first -> each.getKey()))
                    .distinct()
                    .anyMatch(each.getKey()::isNamedUnlike));
  }

  private List<Draft> whole(
      Map<FileFamily, FileSample> samples, String within, List<FileFamily> families) {
    List<FileFamily> leftOut =
        families.stream().filter(each -> !samples.containsKey(each)).toList();
    FileFamily first = samples.keySet().iterator().next();
    Function<FileFamily, String> glob =
        leftOut.isEmpty() && !folder.equals(project) ? local::widest : FileFamily::glob;
    List<String> globs = samples.keySet().stream().map(glob).distinct().toList();
    String include = within + FileFamily.anyOf(globs);
    boolean datedAlike =
        samples.keySet().stream()
            .allMatch(each -> Objects.equals(each.datePattern(), first.datePattern()));
    FileFamily family = datedAlike ? first : first.undated();
    FileSample sample = local.sample(local.folderName(), first.ownName(), family);
    return routesOf(sample, include(include, samples.keySet(), leftOut), family, drafting);
  }

  private List<Draft> apart(
      Map<FileFamily, FileSample> samples, String within, List<FileFamily> families) {
    if (drafting.request().name() != null) {
      throw new UsageFailure(
          "--name names one route, and the files in %s have different columns, or other records under the same keys. Give one of them."
              .formatted(folder));
    }
    SeparateRoutes routes = new SeparateRoutes(drafting);
    samples.forEach(
        (family, sample) -> {
          Setting include = include(within + family.glob(), List.of(family), families);
          if (sample.members().isEmpty()) {
            routes.add(
                family.example(),
                sample.draft().name(),
                name ->
                    finished(sample.with(sample.draft().named(name)), include, family, drafting));
          } else {
            new MemberDrafts(drafting, routes).add(sample, include);
          }
        });
    return routes.drafts();
  }

  /** The glob of some families, or a gap if it would take in one of the others. */
  private static Setting include(String glob, Collection<FileFamily> own, List<FileFamily> others) {
    return own.stream()
        .flatMap(
            family ->
                others.stream()
                    .filter(family::overlaps)
                    .map(other -> ambiguous("include", glob, family, other)))
        .findFirst()
        .orElse(include(glob));
  }

  static Setting include(String glob) {
    return Setting.of("include", Yaml.text(glob), "other files are left alone");
  }

  /** The gap for a glob that is needed for later deliveries, and may take in another table. */
  static Setting ambiguous(String key, String glob, FileFamily own, FileFamily other) {
    return new Setting(
        Setting.Kind.GAP,
        key,
        Yaml.text(own.ownName()),
        "%s would read later deliveries of %s, but also %s, which may be another table. Write that glob if it is the same, or else a narrower one"
            .formatted(Yaml.text(glob), own.example(), other.example()));
  }

  static Draft dated(Draft draft, FileFamily family) {
    String pattern = family.datePattern();
    return pattern == null
        ? draft
        : draft.withSource(
            Setting.of("as_of", Yaml.text(pattern), "the date in the name orders the files"));
  }

  /**
   * The route for a file, or those for the tables in a zip.
   *
   * @param include what they read, in place of the one file that was sampled; null for all files
   */
  static List<Draft> routesOf(
      FileSample sample, @Nullable Setting include, FileFamily family, Drafting drafting) {
    if (sample.members().isEmpty()) {
      return List.of(finished(sample, include, family, drafting));
    }
    SeparateRoutes routes = new SeparateRoutes(drafting);
    new MemberDrafts(drafting, routes).add(sample, include);
    return routes.drafts();
  }

  static Draft finished(
      FileSample sample, @Nullable Setting include, FileFamily family, Drafting drafting) {
    Draft keyed = sample.withKey(List.of(sample.draft().name(), family.subject()));
    Draft draft = include == null ? keyed : drafting.unlessGiven(keyed, include);
    AddRequest.Extract given = drafting.request().extract();
    String choice = "write full if each file holds every record";
    // Without a key, a wrong guess would double a full file's rows, or lose those of a delta.
    Setting extract =
        given != null
            ? Setting.of("extract", given.name().toLowerCase(Locale.ROOT))
            : draft.hasKey()
                ? Setting.provisional(
                    "extract", "delta", choice + ". Until then, one that a later file lacks stays")
                : Setting.provisional(
                    "extract",
                    "undecided",
                    choice
                        + ", or delta if only new ones. Until then, only one file loads. With a"
                        + " key, replace undecided too, or the route is invalid");
    return draft.hasKey() ? draft.with(extract).mirrored() : draft.with(extract);
  }
}
