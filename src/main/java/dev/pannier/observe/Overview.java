package dev.pannier.observe;

import dev.pannier.common.Failure;
import dev.pannier.common.Times;
import dev.pannier.config.Project;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * How all routes stand, remembered for a while so that looking does not keep a DuckDB file open.
 */
public final class Overview {
  private static final Duration WAIT_FOR_OTHER_READER = Duration.ofSeconds(3);

  /**
   * One look at the warehouse.
   *
   * @param routes as they last could be read
   * @param trouble why the warehouse could not be read this time, or null
   */
  public record Snapshot(Instant readAt, List<RouteHealth> routes, @Nullable String trouble) {}

  private final Project project;
  private final Warehouse warehouse;
  private final Instant watchedSince = Times.now();
  private final ReentrantLock reading = new ReentrantLock();
  private volatile Snapshot last = new Snapshot(Instant.EPOCH, List.of(), null);
  private volatile Instant changedAt = Instant.EPOCH;

  public Overview(Project project, Warehouse warehouse) {
    this.project = project;
    this.warehouse = warehouse;
  }

  /** The last look, without waiting for anything. */
  public Snapshot last() {
    return last;
  }

  /** Says that this process has changed the warehouse. */
  public void invalidate() {
    changedAt = Times.now();
  }

  public boolean hasChangedSince(Instant time) {
    return !time.isAfter(changedAt);
  }

  /** A look no older than this, unless another reader is stuck waiting for the warehouse. */
  public Snapshot read(Duration maxAge) {
    try {
      if (reading.tryLock(WAIT_FOR_OTHER_READER.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          if (hasChangedSince(last.readAt()) || !last.readAt().plus(maxAge).isAfter(Times.now())) {
            last = look();
          }
        } finally {
          reading.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return last;
  }

  private Snapshot look() {
    try (Session session = warehouse.open()) {
      Instant now = Times.now();
      return new Snapshot(
          now,
          project.routes().stream()
              .map(route -> RouteHealth.read(session, route, watchedSince))
              .toList(),
          null);
    } catch (WarehouseFailure e) {
      return new Snapshot(Times.now(), last.routes(), Failure.describe(e));
    }
  }
}
