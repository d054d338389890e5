package dev.pannier.collect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.state.FailedFetches;
import dev.pannier.state.MarkerStore;
import dev.pannier.state.NotFoundStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.function.Consumer;

/**
 * The IDs that a list gave, in a temporary table, to be compared with what the route has stored.
 */
public record ListedIds(Session session, Route route) {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("place", ColumnType.BIGINT),
          new Column("page", ColumnType.BIGINT),
          new Column("scope", ColumnType.TEXT),
          new Column("marker", ColumnType.TEXT));

  /**
   * An ID of the list.
   *
   * @param unchanged whether its marker is that of its last fetch
   * @param failures in how many runs its fetch has failed
   */
  public record Listed(long place, boolean unchanged, long failures) {}

  /** An ID whose fetch failed or found nothing, with the values that it was asked for by. */
  public record Retry(String scope, ObjectNode values, long failures) {}

  /** Takes the place, page, scope and marker of each ID. */
  public static ListedIds stage(Session session, Route route, Consumer<BulkWriter> ids) {
    session.createTemporary("pannier_listed", COLUMNS, ids);
    return new ListedIds(session, route);
  }

  /** Each ID once, where it came last. */
  public void each(Consumer<Listed> action) {
    session.stream(
        """
        select l.place, l.marker = m.marker, q.attempts from pannier_listed l left join %s m on m.scope = l.scope %s
        where l.place in (select max(place) from pannier_listed group by scope) order by l.place\
        """
            .formatted(
                new MarkerStore(session, route.name()).byScope(),
                new FailedFetches(session, route.name()).joinAttempts("l.scope")),
        row -> action.accept(new Listed(row.number(1), row.flag(2), row.number(3))));
  }

  public void eachUnlistedRetry(Consumer<Retry> action) {
    session.stream(
        "select scope, record, attempts from %s q where not exists (select 1 from pannier_listed l where l.scope = q.scope) order by scope"
            .formatted(new NotFoundStore(session, route.name()).withFailedFetches()),
        row ->
            action.accept(
                new Retry(row.text(1), (ObjectNode) Json.parse(row.text(2)), row.number(3))));
  }

  public boolean hasIdOnTwoPages() {
    return session.exists(
        "select 1 from pannier_listed group by scope having min(page) < max(page)");
  }

  public boolean lacksLiveRecord() {
    String absent =
        "select 1 from %s h where not h._deleted and not exists (select 1 from pannier_listed l"
            + " where l.scope = coalesce(h._scope, h._key))";
    return session.exists(absent.formatted(Sql.quote(RouteTables.keys(route))));
  }
}
