package dev.pannier.load;

import static java.util.stream.Collectors.joining;

import dev.pannier.collect.FailedFileEntries;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records that are held: those that wait, and dead letters. */
public final class Queue {
  /** Which held records a command means. Empty lists mean all. */
  public record Selection(List<String> routes, List<Long> ids) {
    public static final Selection ALL = new Selection(List.of(), List.of());

    String condition() {
      return (routes.isEmpty()
              ? "true"
              : routes.stream().map(Sql::literal).collect(joining(", ", "route in (", ")")))
          + (ids.isEmpty()
              ? ""
              : ids.stream().map(String::valueOf).collect(joining(", ", " and id in (", ")")));
    }
  }

  /**
   * An entry of the queue.
   *
   * @param target null for what never became a version
   * @param record JSON; null for a deletion that waits behind a version
   */
  public record Held(
      long id,
      String route,
      @Nullable String target,
      String state,
      String reason,
      long attempts,
      @Nullable String record) {}

  private static final String FAILED_FETCH = "fingerprint like 'fetch:%'";

  private final Warehouse warehouse;

  public Queue(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  public void list(Selection selection, long limit, Consumer<Held> reader) {
    try (Session session = warehouse.open()) {
      session.stream(
          "select id, route, target, state, reason, attempts, record from pannier.queue where "
              + selection.condition()
              + " order by id limit "
              + limit,
          row ->
              reader.accept(
                  new Held(
                      row.number(1),
                      row.text(2),
                      row.textOrNull(3),
                      row.text(4),
                      row.text(5),
                      row.number(6),
                      row.textOrNull(7))));
    }
  }

  public long count(Selection selection) {
    try (Session session = warehouse.open()) {
      return session.number("select count(*) from pannier.queue where " + selection.condition());
    }
  }

  public List<String> routes(Selection selection) {
    try (Session session = warehouse.open()) {
      return session.list(
          "select distinct route from pannier.queue where " + selection.condition() + " order by 1",
          row -> row.text(1));
    }
  }

  /** Whether some of a route's selected dead letters can be tried again only by collecting. */
  public boolean hasFailedFetches(String route, Selection selection) {
    try (Session session = warehouse.open()) {
      return session.number(
              "select count(*) from pannier.held where state = 'dead' and "
                  + FAILED_FETCH
                  + " and route = "
                  + Sql.literal(route)
                  + " and "
                  + selection.condition())
          > 0;
    }
  }

  /** The selected entries of a route that stand for files in `failed/`. */
  public List<Long> failedFiles(String route, Selection selection) {
    try (Session session = warehouse.open()) {
      return session.list(
          "select id from pannier.held where state = 'dead' and %s and route = %s and %s"
              .formatted(FailedFileEntries.IS_FILE, Sql.literal(route), selection.condition()),
          row -> row.number(1));
    }
  }

  /**
   * Takes a route's dead letters off the queue, under its lock; a waiting record goes only if it is
   * named. They are kept, and not queued again.
   */
  public long drop(String route, Selection selection) {
    try (Session session = warehouse.open()) {
      return session.execute(
          "update pannier.held set state = 'dropped' where state "
              + (selection.ids().isEmpty() ? "= 'dead'" : "<> 'dropped'")
              + " and route = "
              + Sql.literal(route)
              + " and "
              + selection.condition());
    }
  }
}
