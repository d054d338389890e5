package dev.pannier.app;

import dev.pannier.config.FileConfig;
import dev.pannier.config.Project;
import dev.pannier.config.RetentionConfig;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.source.file.DropFolder;
import dev.pannier.state.RunStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies retention: to archived files and the run log, and to nothing else. */
public final class Retention {
  /** How much was deleted. */
  public record Pruned(long files, long runs) {}

  private Retention() {}

  public static Pruned prune(Project project, Warehouse warehouse) {
    RetentionConfig retention = project.settings().retention();
    long runs = pruneRuns(warehouse, Times.now().minus(retention.runs()));
    long files = 0;
    for (Route route : project.routes()) {
      if (route.config().source() instanceof FileConfig) {
        files += new DropFolder(project.folder(), route).pruneArchive(retention.archive());
      }
    }
    return new Pruned(files, runs);
  }

  /** Prunes on the side of other work, which a failure here does not spoil. */
  public static void pruneInPassing(Project project, Warehouse warehouse) {
    Logger log = LoggerFactory.getLogger(Retention.class);
    try {
      Pruned pruned = prune(project, warehouse);
      if (pruned.files() + pruned.runs() > 0) {
        log.info(
            "retention deleted {} archived file(s) and {} run(s)", pruned.files(), pruned.runs());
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
