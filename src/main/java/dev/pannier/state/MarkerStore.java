package dev.pannier.state;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;

/** `pannier.markers`: what `changed_field` was for each listed ID when its record was fetched. */
public record MarkerStore(Session session, String route) {
  /** A subquery of each `scope` with its `marker`. */
  public String byScope() {
    return "(select scope, marker from pannier.markers where route = " + Sql.literal(route) + ")";
  }

  /**
   * Keeps the markers of what an extract has fetched.
   *
   * @param fetches a table of `scope`, `outcome` and `marker`
   * @param coversAll whether a scope that is not in that table is gone from the source
   */
  public void update(String fetches, boolean coversAll) {
    String outdated =
        coversAll
            ? "not exists (select 1 from %s f where f.scope = m.scope and outcome = 'unchanged')"
            : "exists (select 1 from %s f where f.scope = m.scope)";
    session.execute(
        "delete from pannier.markers m where route = %s and %s"
            .formatted(Sql.literal(route), outdated.formatted(fetches)));
    session.execute(
        "insert into pannier.markers (route, scope, marker) select %s, scope, marker from %s where marker is not null"
            .formatted(Sql.literal(route), fetches));
  }

  /** Has the IDs of a subquery of `_key` and `_scope` fetched again. */
  public void forget(String records) {
    session.execute(
        "delete from pannier.markers where route = ? and scope in (select coalesce(_scope, _key)"
            + " from "
            + records
            + " r)",
        route);
  }

  /** Has every listed ID fetched again. */
  public void clear() {
    session.execute("delete from pannier.markers where route = ?", route);
  }
}
