package dev.pannier.status;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How all routes stand, kept for a while so that looking does not hold a DuckDB file open. */
public final class Overview {
  private static final Duration WAIT_FOR_OTHER_READER = Duration.ofSeconds(3);

  /**
   * One look at the warehouse.
   *
   * @param routes as they last could be read
   * @param trouble why the warehouse could not be read this time, or null
   */
  public record Snapshot(Instant readAt, List<RouteHealth> routes, @Nullable String trouble) {
    public long failing() {
      return routes.stream().filter(route -> route.failure().isPresent()).count();
    }
  }

  /** Longer than Pannier's processes take to hand a DuckDB file to each other. */
  private static final Duration WAIT_FOR_WAREHOUSE = Duration.ofSeconds(5);

  private final Supplier<Project> project;
  private final Supplier<Warehouse> warehouse;
  private final Map<String, Instant> watchedSince = new HashMap<>();
  private final ReentrantLock reading = new ReentrantLock();
  private volatile Snapshot last = new Snapshot(Instant.EPOCH, List.of(), null);
  private volatile Instant changedAt = Instant.EPOCH;
  private volatile OptionalLong openingSinceNanos = OptionalLong.empty();

  public Overview(Supplier<Project> project, Supplier<Warehouse> warehouse) {
    this.project = project;
    this.warehouse = warehouse;
  }

  /** The last look, without waiting for anything. */
  public Snapshot last() {
    return last;
  }

  /** Why the warehouse is out of reach, as far as is known without waiting for anything. */
  public Optional<String> trouble() {
    OptionalLong opening = openingSinceNanos;
    if (last.trouble() == null
        && opening.isPresent()
        && Times.millisSince(opening.getAsLong()) > WAIT_FOR_WAREHOUSE.toMillis()) {
      return Optional.of(
          warehouse.get().describe() + " does not answer, or another program keeps it open.");
    }
    return Optional.ofNullable(last.trouble());
  }

  /** Says that this process has changed the warehouse, or the configuration. */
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

  private Session open() {
    openingSinceNanos = OptionalLong.of(System.nanoTime());
    try {
      return warehouse.get().open();
    } finally {
      openingSinceNanos = OptionalLong.empty();
    }
  }

  private Snapshot look() {
    try (Session session = open()) {
      Instant now = Times.now();
      List<Route> routes = project.get().routes();
      watchedSince.keySet().retainAll(routes.stream().map(Route::name).collect(Collectors.toSet()));
      List<RouteHealth> health = new ArrayList<>();
      for (Route route : routes) {
        Instant since = watchedSince.computeIfAbsent(route.name(), any -> now);
        health.add(RouteHealth.read(session, route, since));
      }
      return new Snapshot(now, List.copyOf(health), null);
    } catch (WarehouseFailure e) {
      return new Snapshot(Times.now(), last.routes(), Failure.describe(e));
    }
  }
}
