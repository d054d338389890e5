package dev.pannier.mend;

import dev.pannier.load.plan.Columns;
import dev.pannier.load.table.TargetTable;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A target's table as it is in a warehouse, whatever the project says of it now. */
record StoredTarget(Session session, TableName table) {
  boolean exists() {
    return !session.columns(table).isEmpty();
  }

  /** Whether a table or a view has the name. */
  boolean isTaken() {
    return session.exists(
        "select 1 from information_schema.tables where table_catalog = current_database() and"
            + " lower(table_schema) = ? and lower(table_name) = ?",
        session.qualified(table).schema(),
        table.table());
  }

  /** Its `_latest` view if it has one, as that would be for a table of this name. */
  @Nullable View latestViewFor(TableName name) {
    List<Column> columns = session.columns(table);
    StoredTarget view = new StoredTarget(session, table.withSuffix("_latest"));
    return Columns.find(columns, "_seq").isPresent() && view.isTaken() && !view.exists()
        ? TargetTable.latestView(name, Columns.find(columns, "_emptied_at").isPresent())
        : null;
  }

  void createSchema() {
    String schema = table.schema();
    // Even IF NOT EXISTS needs the right to create schemas.
    if (schema != null
        && !session.exists(
            "select 1 from information_schema.schemata where catalog_name = current_database() and"
                + " lower(schema_name) = ?",
            schema)) {
      session.execute("create schema " + Sql.quote(schema));
    }
  }

  void drop() {
    View view = latestViewFor(table);
    if (view != null) {
      session.execute("drop view " + Sql.quote(view.name()));
    }
    session.execute("drop table " + Sql.quote(table));
  }
}
