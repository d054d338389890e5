package dev.pannier.add;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.FileConfig;
import dev.pannier.config.PathGlob;
import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.source.file.FileSelection;
import dev.pannier.values.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Drafts the route for a file's folder, or where that has other tables, for the file's family. */
final class NamedFileDraft {
  private static final Pattern SHARED_FOLDER =
      Pattern.compile("(?i)downloads|desktop|documents|te?mp");

  private final Drafting drafting;
  private final Path project;
  private final Path folder;
  private final LocalFolder local;

  NamedFileDraft(Drafting drafting, Path folder) {
    this.drafting = drafting;
    this.project = drafting.project().folder();
    this.folder = folder;
    this.local = new LocalFolder(drafting, folder);
  }

  List<Draft> of(Path file) {
    String name = file.getFileName().toString();
    if (FileSelection.isIgnored(name)) {
      throw new UsageFailure(
          name + " has the name of a hidden or unfinished file, which no route reads. Rename it.");
    }
    FileFamily family = FileFamily.ofNamed(name);
    String subject = family.hasSubject() ? family.subject() : local.folderName();
    FileSample own = local.sample(subject, family.ownName(), family);
    noteOtherReaders(name);
    List<FileFamily> neighbours = neighbours(family.anyName(), name);
    if (isShared() || !areAlike(family, own, neighbours)) {
      return FileDrafts.routesOf(own, namesLike(family, own), family, drafting);
    }
    boolean isDatedAlike =
        neighbours.stream()
            .allMatch(each -> Objects.equals(each.datePattern(), family.datePattern()));
    boolean isNamedAlike =
        neighbours.stream().allMatch(each -> new PathGlob(family.glob()).matches(each.example()));
    Draft draft = isDatedAlike ? own.draft() : own.draft().withoutSource("as_of");
    if (local.isInInbox() || !isNamedAlike) {
      draft = draft.named(drafting.nameFrom(local.folderName()));
    }
    if (!isNamedAlike) {
      drafting
          .notes()
          .add(
              "The route reads every %s in the folder, since they have the same columns. If they are different tables, narrow its include."
                  .formatted(family.anyName()));
    }
    return FileDrafts.routesOf(
        own.with(draft), FileDrafts.include(local.widest(family)), family, drafting);
  }

  /** Whether other tables' files are to be expected here, though there may be none now. */
  private boolean isShared() {
    return folder.equals(project)
        || folder.equals(project.resolve("inbox"))
        || SHARED_FOLDER.matcher(local.folderName()).matches()
        || folder.equals(Path.of(System.getProperty("user.home")))
        || local.otherRoutes().findAny().isPresent();
  }

  /** The glob for a file's later deliveries, which takes in no other table that lies beside it. */
  private Setting namesLike(FileFamily family, FileSample own) {
    List<FileFamily> others = neighbours(family.anyEnding(), family.example());
    String subject = Names.snake(family.subject());
    // In a dated series, other columns are those of another time.
    boolean fits =
        family.datePattern() != null
            || (others.stream()
                    .allMatch(
                        each ->
                            Names.snake(FileFamily.ofNamed(each.example()).subject())
                                .equals(subject))
                && areAlike(family, own, others));
    if (fits) {
      return FileDrafts.include(family.anyEnding());
    }
    return family.varies()
        ? FileDrafts.ambiguous("include", family.glob(), family, others.get(0))
        : FileDrafts.include(family.ownName());
  }

  /** The families of the other files that a glob matches. */
  private List<FileFamily> neighbours(String glob, String name) {
    PathGlob names = new PathGlob(glob);
    return LocalFolder.families(
        local.files(1).stream().filter(each -> !each.equals(name) && names.matches(each)));
  }

  private boolean areAlike(FileFamily family, FileSample own, List<FileFamily> others) {
    return others.size() <= LocalFolder.MOST_FAMILIES
        && others.stream().allMatch(other -> isAlike(family, own, other));
  }

  private boolean isAlike(FileFamily family, FileSample own, FileFamily other) {
    try {
      Draft draft =
          own.draft().withSource(FileDrafts.include(other.ownName())).withoutSource("as_of");
      return FileDrafts.isOneTable(Map.of(family, own, other, FileSample.of(draft, drafting)));
    } catch (Failure unreadable) {
      return false;
    }
  }

  private void noteOtherReaders(String name) {
    local
        .otherRoutes()
        .filter(
            route ->
                route.config().source() instanceof FileConfig file
                    && new PathGlob(requireNonNullElse(file.include(), "*")).matches(name))
        .forEach(
            route ->
                drafting
                    .notes()
                    .add(
                        "The route %s reads %s too. If it should not, narrow its include."
                            .formatted(route.name(), name)));
  }
}
