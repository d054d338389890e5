package dev.pannier.cli;

import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A project's configuration in a temporary folder with an empty DuckDB warehouse, so that nothing
 * done with it can touch the project's own. The folder is deleted on closing.
 */
final class ScratchProject implements AutoCloseable {
  private final Path folder;
  private final Project project;

  ScratchProject(Project original) {
    try {
      folder = Files.createTempDirectory("pannier-check-");
      for (String shared : List.of("routes", "lib")) {
        Files.createSymbolicLink(folder.resolve(shared), original.folder().resolve(shared));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    project =
        new Project(
            folder,
            original.settings().with(Project.readWarehouse(folder, Map.of())),
            original.routes(),
            original.targets(),
            original.environment(),
            original.unset());
  }

  Project project() {
    return project;
  }

  /** Deletes the links, and does not follow them. */
  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static Failure unusable(IOException cause) {
    String remedy = "Name another with JAVA_OPTS=-Djava.io.tmpdir=DIR.";
    return new Failure("cannot use the temporary folder: " + cause + ". " + remedy, cause);
  }
}
