package dev.pannier.load;

import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.List;

/** Runs a load's statements, each as a step of the run log. */
record LoggedStatements(Session session, RunReport report, String target) {
  @SuppressWarnings("AnnotateFormatMethod")
  long run(String step, String template, Object... parts) {
    return session.step(report, step, target, template.formatted(parts));
  }

  void index(TableName table, List<Column> columns, boolean unique) {
    session.dialect().index(table, columns, unique).forEach(sql -> run("index", "%s", sql));
  }

  /** Makes a temporary table from a query, and returns how many rows it has. */
  long create(String step, String table, String query) {
    TableName name = session.dropTemporary(table);
    long rows = run(step, "create temporary table %s as\n%s", table, query);
    if (rows > 100) {
      session.analyze(name);
    }
    return rows;
  }
}
