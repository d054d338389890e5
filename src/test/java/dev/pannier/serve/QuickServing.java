package dev.pannier.serve;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.web.WebServer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * `serve` with waits that suit a test: short where it sits them out, long where it must beat them.
 */
public final class QuickServing {
  private static final Duration SETTLE = Duration.ofMillis(100);
  private static final Duration SESSION = Duration.ofSeconds(25);
  private static final Service.Timeouts USUAL = Service.Timeouts.USUAL;

  private QuickServing() {}

  public static Serving of(TestProject project) {
    return stuckAfter(USUAL.stuck(), project);
  }

  static Serving stuckAfter(Duration stuck, TestProject project) {
    return of(project, new Service.Timeouts(SETTLE, stuck, SESSION));
  }

  /** For a warehouse that is to be held or silent, which its pages are to say soon. */
  static Serving impatient(TestProject project) {
    return of(project, new Service.Timeouts(SETTLE, USUAL.stuck(), USUAL.session()));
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
