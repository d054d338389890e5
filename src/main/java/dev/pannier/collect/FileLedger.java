package dev.pannier.collect;

import dev.pannier.config.TableName;
import dev.pannier.shape.Spelling;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.time.Instant;
import java.util.Optional;

/** The files that a route has loaded. {@link Extract#recordFile} adds to it. */
public final class FileLedger {
  private final Warehouse warehouse;
  private final String route;

  public FileLedger(Warehouse warehouse, String route) {
    this.warehouse = warehouse;
    this.route = route;
  }

  /** The SHA-256 of the last file loaded under this name. */
  public Optional<String> lastSha256(String name) {
    try (Session session = warehouse.open()) {
      return session.first(
          "select sha256 from pannier.files where route = ? and name = ? order by extract_id desc"
              + " limit 1",
          row -> row.text(1),
          route,
          name);
    }
  }

  /** Whether every key of the last file under this name could be read. */
  boolean wasWhole(String name) {
    try (Session session = warehouse.open()) {
      return session
          .first(
              "select whole from pannier.extracts where route = ? and extract_id = (select"
                  + " max(extract_id) from pannier.files where route = ? and name = ?)",
              row -> row.flag(1),
              route,
              route,
              name)
          .orElse(true);
    }
  }

  /** The latest date of any loaded file. */
  public Optional<Instant> newestDate() {
    try (Session session = warehouse.open()) {
      return session.first(
          "select dated_at from pannier.files where route = ? order by dated_at desc limit 1",
          row -> row.time(1),
          route);
    }
  }

  /**
   * Whether the extract that the session is committing changed a partition or a record that has a
   * version from a file dated later.
   */
  public boolean lastOverlapsNewer(Session session, TableName psa, Instant date) {
    return session
        .first(
            """
            select 1 from %1$s newer
            join pannier.files f on f.route = ? and f.extract_id = newer._extract and f.dated_at > ?
            cross join (select max(extract_id) as id from pannier.files where route = ?) latest
            where newer._scope in (select _scope from %1$s where _extract = latest.id)
              or newer._seq in (select _previous_seq from %1$s where _extract = latest.id)
            limit 1\
            """
                .formatted(Sql.quote(psa)),
            row -> true,
            route,
            date,
            route)
        .isPresent();
  }

  /** How the last loaded file spelled its values. */
  public Optional<Spelling> lastSpelling() {
    try (Session session = warehouse.open()) {
      return session.first(
          "select spelling from pannier.extracts where route = ? and extract_id = (select"
              + " max(extract_id) from pannier.files where route = ?)",
          row -> Spelling.fromJson(row.text(1)),
          route,
          route);
    }
  }
}
