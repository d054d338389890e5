package dev.pannier.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a project's configuration files held at one moment.
 *
 * @param texts each file's bytes, one to a character, by its path in the project
 */
record ProjectFiles(Map<String, String> texts) {
  private static final String VARIABLES = ".env";

  static ProjectFiles read(Path folder) {
    Map<String, String> texts = new TreeMap<>();
    List<String> names = new ArrayList<>(List.of(VARIABLES, "config/pannier.yaml"));
    names.addAll(list(folder, "routes", "[^.].*\\.ya?ml"));
    for (String name : names) {
      try {
        texts.put(name, Files.readString(folder.resolve(name), ISO_8859_1));
      } catch (NoSuchFileException absent) {
        texts.remove(name);
      } catch (IOException e) {
        // Reading the project gives the reason. Here it only has to differ from any text.
        texts.put(name, e.toString());
      }
    }
    return new ProjectFiles(texts);
  }

  /** The paths of the files in one of the project's folders whose names match. */
  static List<String> list(Path folder, String part, String pattern) {
    String[] names = folder.resolve(part).toFile().list((within, name) -> name.matches(pattern));
    return names == null
        ? List.of()
        : Stream.of(names).sorted().map(name -> part + "/" + name).toList();
  }

  /** The files that have been added, changed or removed. */
  List<String> changedSince(ProjectFiles earlier) {
    return Stream.concat(earlier.texts.keySet().stream(), texts.keySet().stream())
        .distinct()
        .sorted()
        .filter(name -> !Objects.equals(earlier.texts.get(name), texts.get(name)))
        .toList();
  }

  /** The files that hold only the beginning of their earlier text, as while they are rewritten. */
  List<String> shortenedSince(ProjectFiles earlier) {
    return changedSince(earlier).stream()
        .filter(name -> texts.containsKey(name) && earlier.text(name).startsWith(text(name)))
        .toList();
  }

  /** The YAML files that had text and have none, which is what a failed copy leaves. */
  List<String> emptiedSince(ProjectFiles earlier) {
    return shortenedSince(earlier).stream()
        .filter(name -> !name.equals(VARIABLES))
        .filter(name -> text(name).isBlank() && !earlier.text(name).isBlank())
        .toList();
  }

  private String text(String name) {
    return texts.getOrDefault(name, "");
  }

  /** The Camel files, and the variables if they use any. */
  Map<String, String> ofCamelRoutes() {
    Map<String, String> camel = new TreeMap<>(texts);
    camel.keySet().removeIf(name -> !name.matches(".*\\.camel\\.ya?ml"));
    if (camel.values().stream().anyMatch(text -> text.contains("{{env:"))) {
      camel.put(VARIABLES, text(VARIABLES));
    }
    return camel;
  }

  /** Leaves out the texts, which hold credentials. */
  @Override
  public String toString() {
    return texts.keySet().toString();
  }
}
