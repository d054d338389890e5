package dev.pannier.state;

import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What `undo` has taken back: `pannier.undone_extracts`, and a table of PSA rows for each route.
 */
public record UndoneStore(Session session, String route) {
  public void addExtract(StoredExtract extract, long undoneBy) {
    session.execute(
        "insert into pannier.undone_extracts (route, extract_id, kind, name, run_id, dated_at,"
            + " undone_by) values (?, ?, ?, ?, ?, ?, ?)",
        route,
        extract.id(),
        extract.kind().written(),
        extract.name(),
        extract.runId(),
        extract.datedAt(),
        undoneBy);
  }

  /** The PSA's columns and `_undone_by`. The route's first undo makes it. */
  public TableName table() {
    return RouteTables.psaOf(route).withSuffix("#undone");
  }

  private String rows() {
    return Sql.quote(table());
  }

  /** Keeps the PSA rows whose `_seq` is in a table. */
  public void addRows(String seqs, RunReport report) {
    String select =
        "select p.*, cast(%d as bigint) as _undone_by from %s p where "
            .formatted(report.runId(), Sql.quote(RouteTables.psaOf(route)));
    session.execute("create table if not exists " + rows() + " as " + select + "false");
    session.step(
        report,
        "keep undone rows",
        null,
        "insert into %s %s_seq in (select _seq from %s)".formatted(rows(), select, seqs));
  }

  /** A subquery of the `_key`, `_scope` and `_deleted` of each row that a run has taken back. */
  public String undoneBy(long runId) {
    return "(select _key, _scope, _deleted from %s where _undone_by = %d)".formatted(rows(), runId);
  }

  /** A subquery of all the rows, each with the `file` that it came in, if there are any. */
  public Optional<String> withFiles() {
    String query =
        """
        (select p.*, (select max(u.name) from pannier.undone_extracts u where u.route = %s and u.kind = 'file'
          and u.extract_id = p._extract and u.undone_by = p._undone_by) as file from %s p)\
        """;
    boolean any = !session.columns(RouteTables.psaOf(route).withSuffix("#undone")).isEmpty();
    return any ? Optional.of(query.formatted(Sql.literal(route), rows())) : Optional.empty();
  }

  /** Whether an extract of this file and run has been taken back. Null stands for any. */
  public boolean has(@Nullable String file, @Nullable Long runId) {
    return any(
        (file == null ? "true" : "kind = 'file' and name = " + Sql.literal(file))
            + (runId == null ? "" : " and run_id = " + runId));
  }

  /** Whether a file of this name, or of this date, has been taken back. */
  public boolean hasFileLike(String name, Instant date) {
    return any(
        "kind = 'file' and (name = %s or dated_at = %s)"
            .formatted(Sql.literal(name), Sql.literal(date)));
  }

  private boolean any(String condition) {
    return session.number(
            "select count(*) from pannier.undone_extracts where route = %s and %s"
                .formatted(Sql.literal(route), condition))
        > 0;
  }
}
