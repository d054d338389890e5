package dev.pannier.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.config.bind.WrittenValue;
import dev.pannier.config.bind.YamlEdit;
import dev.pannier.config.bind.YamlFile;
import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.record.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * What a new name for a route or a target changes in `routes/`. It goes by the files' text alone,
 * so it can finish edits that were cut short and left the project invalid.
 *
 * @param moves the new path of each file that gets one
 */
public record RouteFileEdits(Path folder, List<YamlEdit> edits, Map<String, String> moves) {
  private static final String ALL_FILES = "[^.].*\\.ya?ml";
  private static final Set<List<String>> NAMING_A_ROUTE =
      Set.of(List.of("parent"), List.of("parent", "route"), List.of("after"));

  public static RouteFileEdits ofRoute(Path folder, String route, String renamed) {
    Pattern endpoint =
        Pattern.compile(
            "(?<=\\bpannier:|\\bpannier://)" + Pattern.quote(route) + "(?![\\p{L}\\p{M}\\p{N}_-])");
    List<YamlEdit> edits = read(folder);
    Map<String, String> moves = new HashMap<>();
    for (YamlEdit edit : edits) {
      String path = edit.file().name();
      for (WrittenValue value : WrittenValue.allUnder(edit.file().root()).toList()) {
        if (isCamel(path)) {
          edit.replaceWithin(value.node(), endpoint, renamed);
        } else if (NAMING_A_ROUTE.contains(value.keys()) && value.text().equals(route)) {
          edit.replace(value.node(), renamed);
        }
      }
      if (routeOf(path).equals(route)) {
        moves.put(path, "routes/" + renamed + path.substring(path.lastIndexOf('.')));
      }
    }
    return new RouteFileEdits(folder, edits, moves);
  }

  public static RouteFileEdits ofTarget(Path folder, TableName target, TableName renamed) {
    List<YamlEdit> edits = read(folder);
    for (YamlEdit edit : edits) {
      if (!isCamel(edit.file().name())) {
        renameTarget(edit, target, renamed.toString());
      }
    }
    return new RouteFileEdits(folder, edits, Map.of());
  }

  private static void renameTarget(YamlEdit edit, TableName target, String renamed) {
    List<NodeTuple> targets =
        entries(edit.file().root()).stream()
            .filter(
                entry ->
                    entry.getKeyNode() instanceof ScalarNode key
                        && key.getValue().equals("targets"))
            .flatMap(entry -> entries(entry.getValueNode()).stream())
            .toList();
    if (targets.isEmpty()
        && !entries(edit.file().root()).isEmpty()
        && means(routeOf(edit.file().name()), target)) {
      edit.addEntry("targets", renamed);
    }
    for (NodeTuple entry : targets) {
      if (entry.getKeyNode() instanceof ScalarNode key && means(key.getValue(), target)) {
        edit.replace(key, renamed);
      }
    }
    for (WrittenValue value : WrittenValue.allUnder(edit.file().root()).toList()) {
      List<String> keys = value.keys();
      boolean isLookup =
          keys.size() == 5
              && List.of(keys.get(0), keys.get(2), keys.get(4))
                  .equals(List.of("targets", "lookups", "target"));
      if (isLookup && means(value.text(), target)) {
        edit.replace(value.node(), renamed);
      }
    }
  }

  private static List<NodeTuple> entries(Node node) {
    return node instanceof MappingNode mapping ? mapping.getValue() : List.of();
  }

  private static boolean means(String written, TableName target) {
    try {
      return TableName.parse(written).equals(target);
    } catch (IllegalArgumentException variable) {
      return false;
    }
  }

  private static List<YamlEdit> read(Path folder) {
    return Project.routeFiles(folder, ALL_FILES).stream()
        .map(name -> new YamlEdit(YamlFile.read(folder, "routes/" + name)))
        .toList();
  }

  private static boolean isCamel(String path) {
    return routeOf(path).endsWith(".camel");
  }

  private static String routeOf(String path) {
    return path.substring("routes/".length(), path.lastIndexOf('.'));
  }

  /** The files that are edited or moved, as they are now. */
  public List<YamlFile> touched() {
    return edits.stream()
        .filter(edit -> edit.changesAnything() || moves.containsKey(edit.file().name()))
        .map(YamlEdit::file)
        .toList();
  }

  public List<String> describe() {
    return Stream.concat(
            moves.entrySet().stream()
                .map(move -> move.getKey() + " is now " + move.getValue() + "."),
            edits.stream()
                .filter(YamlEdit::changesAnything)
                .map(edit -> edit.file().name() + " has the new name."))
        .toList();
  }

  /**
   * The project as it would be, which is read from a scratch copy. Fails if the edits cannot be
   * made.
   */
  public Project tryOut(Map<String, String> environment) {
    for (YamlFile file : touched()) {
      Path path = Uncheck.get(() -> folder.resolve(file.name()).toRealPath());
      if (!Stream.of(path, path.getParent(), folder.resolve("routes"))
          .allMatch(Files::isWritable)) {
        throw new UsageFailure(
            file.name()
                + " has to change, and it or its folder is read-only. Make it writable. Or give the"
                + " files the new name yourself, and then run this command.");
      }
    }
    Path scratch = Uncheck.get(() -> Files.createTempDirectory("pannier-rename"));
    try {
      Files.createDirectory(scratch.resolve("routes"));
      for (YamlEdit edit : edits) {
        String path = edit.file().name();
        Files.write(
            scratch.resolve(moves.getOrDefault(path, path)),
            edit.changesAnything() ? edit.result().getBytes(UTF_8) : edit.file().content());
      }
      if (Files.exists(folder.resolve(Project.SETTINGS))) {
        Files.createDirectory(scratch.resolve("config"));
        Files.copy(folder.resolve(Project.SETTINGS), scratch.resolve(Project.SETTINGS));
      }
      return Project.readPartly(scratch, environment);
    } catch (UsageFailure e) {
      throw new UsageFailure(
          "nothing was renamed, since the project would then be wrong. Where a variable gives the"
              + " old name, write it out, and run again.\n"
              + e.getMessage());
    } catch (IOException e) {
      throw new Failure("cannot write in " + scratch + ": " + e, e);
    } finally {
      FileUtils.deleteQuietly(scratch.toFile());
    }
  }

  /** Replaces each file whole, so that `serve` never reads half of one. */
  public void write() {
    try {
      for (YamlEdit edit : edits) {
        if (edit.changesAnything()) {
          Path file = folder.resolve(edit.file().name()).toRealPath();
          Path draft = file.resolveSibling("." + file.getFileName() + ".next");
          Files.copy(
              file, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
          Files.writeString(
              draft, edit.result(), StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
      for (Map.Entry<String, String> move : moves.entrySet()) {
        Files.move(folder.resolve(move.getKey()), folder.resolve(move.getValue()));
      }
    } catch (IOException e) {
      throw new Failure(
          "the warehouse has the new name, but a file could not be changed: "
              + e
              + ". Mend that, and run the command again.",
          e);
    }
  }
}
