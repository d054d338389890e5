package dev.pannier.serve;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.web.WebServer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** `serve` with waits that are short enough for a test. */
final class QuickServing {
  private static final Duration SETTLE = Duration.ofMillis(100);

  private QuickServing() {}

  static Serving of(TestProject project) {
    return of(project, new Service.Timeouts(SETTLE, Service.Timeouts.USUAL.stuck()));
  }

  static Serving stuckAfter(Duration stuck, TestProject project) {
    return of(project, new Service.Timeouts(SETTLE, stuck));
  }

  private static Serving of(TestProject project, Service.Timeouts waits) {
    return new Serving(
        project,
        () -> {
          try {
            serve(new Service(project.folder(), project.environment(), waits));
            return new TestProject.Outcome(0, "", "");
          } catch (InterruptedException | RuntimeException e) {
            return new TestProject.Outcome(1, "", e.toString());
          }
        });
  }

  private static void serve(Service service) throws InterruptedException {
    try (WebServer web = new WebServer(service)) {
      service.start();
      web.start();
      while (!Thread.interrupted()) {
        LockSupport.park();
      }
    } finally {
      service.stop();
    }
  }

  /** The project's warehouse, as another Pannier process would have it. */
  static Warehouse warehouseOf(TestProject project) {
    return Warehouses.of(
        Project.readWarehouse(project.folder(), project.environment()), project.folder());
  }
}
