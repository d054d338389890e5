package dev.pannier.routes.serve;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices that the project's files are no longer those that `serve` read. */
final class ConfigurationWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigurationWatch.class);

  private final Path folder;
  private final Map<String, Integer> started;
  private volatile List<String> changed = List.of();

  ConfigurationWatch(Path folder) {
    this.folder = folder;
    this.started = contentHashes();
  }

  void step() {
    Map<String, Integer> now = contentHashes();
    List<String> before = changed;
    changed =
        Stream.concat(started.keySet().stream(), now.keySet().stream())
            .distinct()
            .filter(name -> !Objects.equals(started.get(name), now.get(name)))
            .toList();
    if (!changed.equals(before)) {
      notice().ifPresent(LOG::warn);
    }
  }

  Optional<String> notice() {
    return Optional.of(changed)
        .filter(names -> !names.isEmpty())
        .map(
            names ->
                String.join(", ", names)
                    + " changed after serve started, and its runs and retries still use the"
                    + " earlier configuration. Restart serve.");
  }

  private Map<String, Integer> contentHashes() {
    Map<String, Integer> hashes = new TreeMap<>();
    for (String part : List.of("config", "routes")) {
      try (Stream<Path> files = Files.list(folder.resolve(part))) {
        for (Path file : files.toList()) {
          String name = file.getFileName().toString();
          if (name.matches(part.equals("config") ? "pannier\\.yaml" : "[^.].*\\.ya?ml")) {
            hashes.put(part + "/" + name, Arrays.hashCode(Files.readAllBytes(file)));
          }
        }
      } catch (IOException | UncheckedIOException e) {
        LOG.trace("what cannot be read in {} counts as absent", part, e);
      }
    }
    return hashes;
  }
}
