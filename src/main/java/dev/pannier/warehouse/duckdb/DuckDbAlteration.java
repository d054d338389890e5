package dev.pannier.warehouse.duckdb;

import static dev.pannier.warehouse.duckdb.DuckDbDialect.OF_TABLE;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.Alteration;
import dev.pannier.warehouse.AlterationBlocked;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Changes columns of a table. An index blocks ALTER even after the same transaction has dropped it,
 * so an indexed table is made again from its own definition, inside the transaction.
 */
record DuckDbAlteration(Session session, TableName table) {
  private static final Pattern REFUSAL = Pattern.compile("(Binder|Catalog|Dependency) Error");

  void run(List<Alteration> alterations) {
    String name = Sql.quote(table);
    List<String> indexes = definitions("duckdb_indexes()");
    if (indexes.isEmpty()) {
      alterations.forEach(this::alter);
      return;
    }
    String definition = definitions("duckdb_tables()").get(0);
    List<String> comments = new ArrayList<>(comments(table, "duckdb_tables()", "table", "''"));
    comments.addAll(comments(table, "duckdb_columns()", "column", "column_name"));
    List<String> indexComments = comments(table, "duckdb_indexes()", "index", "index_name");
    List<String> columns = alterations.stream().map(Alteration::column).toList();
    String copy = Sql.quote(session.dropTemporary("pannier_copy"));
    session.execute("create temporary table pannier_copy as from " + name);
    attempt(columns, "drop table " + name);
    session.execute(definition);
    comments.forEach(session::execute);
    for (Alteration alteration : alterations) {
      session.execute("alter table " + copy + " " + alteration.clause());
      alter(alteration);
    }
    indexes.forEach(index -> attempt(columns, index));
    indexComments.forEach(session::execute);
    session.execute("insert into " + name + " by name from " + copy);
  }

  /** An index blocks a rename too, and no statement moves a table to another schema. */
  void rename(TableName renamed) {
    List<String> indexes = definitions("duckdb_indexes()");
    if (indexes.isEmpty() && Objects.equals(table.schema(), renamed.schema())) {
      session.execute(
          "alter table " + Sql.quote(table) + " rename to " + Sql.quote(renamed.table()));
      return;
    }
    String name = Sql.quote(renamed);
    List<String> statements = new ArrayList<>();
    statements.add(
        definitions("duckdb_tables()").get(0).replaceFirst("^[^(]+", "create table " + name));
    statements.add("insert into " + name + " by name from " + Sql.quote(table));
    statements.add("drop table " + Sql.quote(table));
    indexes.forEach(
        index ->
            statements.add(index.replaceFirst(" ON [^(]+?(?=( USING \\w+ ?)?\\()", " on " + name)));
    statements.addAll(comments(renamed, "duckdb_tables()", "table", "''"));
    statements.addAll(comments(renamed, "duckdb_columns()", "column", "column_name"));
    statements.addAll(comments(renamed, "duckdb_indexes()", "index", "index_name"));
    statements.forEach(session::execute);
  }

  private List<String> definitions(String catalog) {
    return session.list(
        "select sql from " + catalog + OF_TABLE, row -> row.text(1), DuckDbDialect.place(table));
  }

  /** The statements that put the table's comments on the one that takes its place. */
  private List<String> comments(TableName successor, String catalog, String kind, String part) {
    String name = Sql.quote(successor);
    return session.list(
        "select schema_name, %s, comment from %s%s and comment is not null"
            .formatted(part, catalog, OF_TABLE),
        row -> {
          String subject =
              switch (kind) {
                case "table" -> name;
                case "column" -> name + "." + Sql.quote(row.text(2));
                default -> Sql.quote(new TableName(successor.schema(), row.text(2)));
              };
          return "comment on " + kind + " " + subject + " is " + Sql.literal(row.text(3));
        },
        DuckDbDialect.place(table));
  }

  private void alter(Alteration alteration) {
    attempt(
        List.of(alteration.column()),
        "alter table " + Sql.quote(table) + " " + alteration.clause());
  }

  private void attempt(List<String> columns, String statement) {
    try {
      session.execute(statement);
    } catch (WarehouseFailure e) {
      throw REFUSAL.matcher(e.detail()).find()
          ? new AlterationBlocked(columns, "a constraint or an index (" + e.getMessage() + ")", e)
          : e;
    }
  }
}
