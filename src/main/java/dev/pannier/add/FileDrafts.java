package dev.pannier.add;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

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
    List<FileFamily> families =
        direct.isEmpty() ? LocalFolder.families(local.files(DEEPEST_SUBFOLDER).stream()) : direct;
    if (families.size() > LocalFolder.MOST_FAMILIES) {
      throw new UsageFailure(
          "%s has files of more than %d different names. Give pannier add one of the files, and then widen its route's include."
              .formatted(folder, LocalFolder.MOST_FAMILIES));
    }
    Map<FileFamily, FileSample> samples = new LinkedHashMap<>();
    for (FileFamily family : families) {
      String name = family.hasSubject() ? family.subject() : local.folderName();
      try {
        FileSample sample = local.sample(name, within + family.glob(), family);
        if (!sample.lacks("format")) {
          samples.put(family, sample);
        } else {
          drafting
              .notes()
              .add(family.glob() + " is left out, since its extension names no format.");
        }
      } catch (UsageFailure wrongOption) {
        throw wrongOption;
      } catch (Failure unreadable) {
        drafting.notes().add(family.glob() + " is left out: " + Failure.describe(unreadable));
      }
    }
    if (samples.isEmpty()) {
      drafting.notes().add(0, folder + " has no file to take a sample of. Put a first one there.");
      throw new UsageFailure(String.join("\n", drafting.notes()));
    }
    return isOneTable(samples.values())
        ? whole(samples, within, samples.size() == families.size())
        : apart(samples);
  }

  static boolean isOneTable(Collection<FileSample> samples) {
    Set<Set<String>> shapes = samples.stream().map(FileSample::fields).collect(toSet());
    return samples.size() == 1 || (shapes.size() == 1 && !shapes.contains(Set.<String>of()));
  }

  private List<Draft> whole(
      Map<FileFamily, FileSample> samples, String within, boolean nothingLeftOut) {
    FileFamily first = samples.keySet().iterator().next();
    Function<FileFamily, String> glob =
        nothingLeftOut && !folder.equals(project) ? local::widest : FileFamily::glob;
    List<String> globs = samples.keySet().stream().map(glob).distinct().toList();
    String include = within + FileFamily.anyOf(globs);
    boolean datedAlike =
        samples.keySet().stream()
            .allMatch(each -> Objects.equals(each.datePattern(), first.datePattern()));
    FileFamily family = datedAlike ? first : first.undated();
    return routesOf(local.sample(local.folderName(), include, family), family, drafting);
  }

  private List<Draft> apart(Map<FileFamily, FileSample> samples) {
    if (drafting.request().name() != null) {
      throw new UsageFailure(
          "--name names one route, and the files in %s have different columns. Give one of them."
              .formatted(folder));
    }
    RouteNames names = new RouteNames(drafting.project());
    List<Draft> drafts = new ArrayList<>();
    samples.forEach(
        (family, sample) -> {
          String name = sample.draft().name();
          if (!sample.members().isEmpty()) {
            drafts.addAll(new MemberDrafts(drafting, names).of(sample));
          } else if (drafting.project().hasRoute(name)) {
            drafting
                .notes()
                .add(family.glob() + " is left out, since there is a route " + name + ".");
          } else {
            Draft named = sample.draft().named(names.takeFree(name, name));
            drafts.add(finished(sample.with(named), family, drafting));
          }
        });
    return drafts;
  }

  static Draft including(Draft draft, String glob) {
    return draft.withSource(Setting.of("include", Yaml.text(glob), "other files are left alone"));
  }

  static Draft dated(Draft draft, FileFamily family) {
    String pattern = family.datePattern();
    return pattern == null
        ? draft
        : draft.withSource(
            Setting.of("as_of", Yaml.text(pattern), "the date in the name orders the files"));
  }

  /** The route for a file, or those for the tables in a zip. */
  static List<Draft> routesOf(FileSample sample, FileFamily family, Drafting drafting) {
    return sample.members().isEmpty()
        ? List.of(finished(sample, family, drafting))
        : new MemberDrafts(drafting, new RouteNames(drafting.project())).of(sample);
  }

  static Draft finished(FileSample sample, FileFamily family, Drafting drafting) {
    Draft draft = sample.withKey(List.of(sample.draft().name(), family.subject()));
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
                    choice + ", or delta if only new ones. Until then, only one file loads");
    return draft.hasKey() ? draft.with(extract).mirrored() : draft.with(extract);
  }
}
