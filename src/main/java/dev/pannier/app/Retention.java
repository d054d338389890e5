package dev.pannier.app;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Project;
import dev.pannier.config.RetentionConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.source.file.DropFolder;
import dev.pannier.source.file.ProjectFolders;
import dev.pannier.state.FileStore;
import dev.pannier.state.RunStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies retention: to archived files and the run log, and to nothing else. */
public final class Retention {
  /** How much was deleted. */
  public record Pruned(long files, long runs) {}

  private Retention() {}

  public static Pruned prune(Project project, Warehouse warehouse) {
    return prune(project, warehouse, route -> true);
  }

  /** A folder that fails keeps no other from being pruned. */
  private static Pruned prune(Project project, Warehouse warehouse, Predicate<Route> mayConnect) {
    RetentionConfig retention = project.settings().retention();
    long runs = pruneRuns(warehouse, Times.now().minus(retention.runs()));
    long files = 0;
    ProjectFolders folders = new ProjectFolders(project);
    List<Failure> failures = new ArrayList<>();
    for (Route route : project.routes()) {
      if (route.config().source() instanceof FileConfig) {
        try (DropFolder folder = folders.open(route)) {
          if (!folder.isRemote() || mayConnect.test(route)) {
            files +=
                folder.pruneArchive(retention.archive(), new FileStore(warehouse, route.name()));
          }
        } catch (Failure e) {
          failures.add(e);
        }
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return new Pruned(files, runs);
  }

  /**
   * Prunes on the side of other work, which a failure here does not spoil.
   *
   * @param mayConnect the routes whose folders are pruned even if they are remote
   */
  public static void pruneInPassing(
      Project project, Warehouse warehouse, Predicate<Route> mayConnect) {
    Logger log = LoggerFactory.getLogger(Retention.class);
    try {
      Pruned pruned = prune(project, warehouse, mayConnect);
      if (pruned.files() + pruned.runs() > 0) {
        log.info(
            "retention deleted {} and {}",
            Plural.count(pruned.files(), "archived file"),
            Plural.count(pruned.runs(), "run"));
      }
    } catch (Failure e) {
      log.warn("retention was not applied: " + Failure.describe(e), e);
    }
  }

  private static long pruneRuns(Warehouse warehouse, Instant before) {

    if (!warehouse.ask(session -> new RunStore(session).hasEndedBefore(before))) {
      return 0;
    }
    try (Warehouse.Lock lock = warehouse.lock(".prune", () -> {});
        Session session = warehouse.open()) {
      return new RunStore(session).deleteEndedBefore(before);
    }
  }
}
