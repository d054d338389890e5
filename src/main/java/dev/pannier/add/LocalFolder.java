package dev.pannier.add;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import dev.pannier.source.file.FileSelection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Lists and samples the files of a folder on this machine. */
final class LocalFolder {
  private static final Pattern NOT_DATA =
      Pattern.compile("(?is)(.*/)?(_SUCCESS|(readme|licen[cs]e|source|notes)(\\.(txt|md))?)");
  static final int MOST_FAMILIES = 100;
  private static final Setting MOVE_FILES =
      Setting.of("archive", "move", "a loaded file moves to archive/");

  private final Drafting drafting;
  private final Path project;
  private final Path folder;

  LocalFolder(Drafting drafting, Path folder) {
    this.drafting = drafting;
    this.project = drafting.project().folder();
    this.folder = folder;
  }

  /** Any name with the family's extension, unless that would take in a README.txt. */
  String widest(FileFamily family) {
    return family.anyName().matches("(?i)\\*(\\.txt)?") && hasNotes()
        ? family.glob()
        : family.anyName();
  }

  private boolean hasNotes() {
    return files(1).stream().anyMatch(NOT_DATA.asMatchPredicate());
  }

  static List<FileFamily> families(Stream<String> files) {
    Map<String, FileFamily> byGlob = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    files
        .filter(NOT_DATA.asMatchPredicate().negate())
        .map(FileFamily::ofListed)
        .forEach(family -> byGlob.putIfAbsent(family.glob(), family));
    return List.copyOf(byGlob.values());
  }

  List<String> files(int depth) {
    try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> FilenameUtils.separatorsToUnix(folder.relativize(file).toString()))
          .filter(name -> !FileSelection.isIgnored(name))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new Failure("cannot list " + folder + ": " + e + ". Check its permissions.", e);
    }
  }

  boolean isInInbox() {
    return folder.startsWith(project.resolve("inbox"));
  }

  /** The routes that read this folder already. */
  Stream<Route> otherRoutes() {
    return drafting.project().routes().stream()
        .filter(
            route ->
                route.config().source() instanceof FileConfig file
                    && file.dir() != null
                    && project.resolve(file.dir()).normalize().equals(folder));
  }

  String folderName() {
    return String.valueOf(folder.getFileName());
  }

  FileSample sample(String words, String include, FileFamily family) {
    Path written = folder.startsWith(project) ? project.relativize(folder) : folder;
    String dir = folder.equals(project) ? "." : written.toString();
    Draft draft =
        new Draft(drafting.nameFrom(words), "file").withSource(Setting.of("dir", Yaml.text(dir)));
    draft = FileDrafts.dated(draft.withSource(FileDrafts.include(include)), family);
    draft = draft.withSource(archive());
    FileSample sample = FileSample.of(drafting.withGivenOptions(draft, draft.name()), drafting);
    return sample.lacks("data_selector") ? selecting(sample, family) : sample;
  }

  /** A reader refuses JSON whose records it would have to guess at, which is this command's job. */
  private FileSample selecting(FileSample sample, FileFamily family) {
    Path file = folder.resolve(family.example());
    try {
      if (Files.size(file) > Limits.RECORD_BYTES) {
        return sample;
      }
      return SelectorGuess.of(Json.MAPPER.readTree(file.toFile()), family.subject())
          .filter(selector -> selector.kind() == Setting.Kind.STATED)
          .map(selector -> FileSample.of(sample.draft().withSource(selector), drafting))
          .orElse(sample);
    } catch (IOException notJson) {
      return sample;
    }
  }

  private Setting archive() {
    return otherRoutes()
        .findFirst()
        .map(
            other ->
                ((FileConfig) other.config().source()).archive().name().toLowerCase(Locale.ROOT))
        .map(mode -> Setting.of("archive", mode, "as in the other route on this folder"))
        .orElse(isInInbox() ? MOVE_FILES : FileDrafts.LEAVE_FILES);
  }
}
