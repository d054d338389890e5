package dev.pannier.warehouse.postgres;

import static java.util.stream.Collectors.joining;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Alteration;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A B-tree refuses long values, which a user's text may be. A hash index takes them, but has only
 * one column, and slows down with the square of a value's repeats. So it is for a text that
 * identifies a row by itself. SP-GiST takes repeats too, but is half as fast to build, so it is for
 * a key that rows share, and for what a lookup matches on. Any other text is in a B-tree by its
 * prefix.
 */
final class PostgresIndexes {
  private static final int PREFIX_LENGTH = 100;

  /** At four bytes a character, so many prefixes fit the 2,704 bytes of an entry. */
  private static final int MOST_PREFIXES = 6;

  /** Pannier's own texts, which are short. */
  private static final Set<String> SHORT = Set.of("_key", "_scope");

  /**
   * A table's indexes that may need a column to be text, each with a column's name as its
   * definition would spell it.
   */
  private static final String OF_TEXT =
      """
      select cast(cast(indexrelid as regclass) as text), pg_get_indexdef(indexrelid), quote_ident(attname)
      from pg_index join pg_attribute on attrelid = indrelid
      where indrelid = to_regclass(?) and attname = ?
        and (indexprs is not null or (indkey[0] = attnum and pg_get_indexdef(indexrelid) like '% USING spgist %'))
      """;

  private PostgresIndexes() {}

  static String create(TableName table, List<Column> columns, boolean unique) {
    return using("hash", table, columns, unique);
  }

  static String ofRepeatedKey(TableName table, List<Column> columns) {
    return using("spgist", table, columns, false);
  }

  private static String using(
      String methodForText, TableName table, List<Column> columns, boolean unique) {
    return columns.size() == 1 && mayBeLong(columns.get(0))
        ? statement(
            table,
            columns,
            unique,
            "using %s (%s)".formatted(methodForText, Sql.quote(columns.get(0).name())))
        : tree(table, columns, unique);
  }

  static String tree(TableName table, List<Column> columns, boolean unique) {
    List<Column> omitted =
        columns.stream().filter(PostgresIndexes::mayBeLong).skip(MOST_PREFIXES).toList();
    String parts =
        columns.stream()
            .filter(column -> !omitted.contains(column))
            .map(
                column ->
                    mayBeLong(column) ? prefix(Sql.quote(column.name())) : Sql.quote(column.name()))
            .collect(joining(", ", "(", ")"));
    return statement(table, columns, unique, parts);
  }

  /** A search uses the index only if it compares this expression. */
  static String prefix(String text) {
    return "\"left\"(" + text + ", " + PREFIX_LENGTH + ")";
  }

  /**
   * A column cannot take another type while its prefix is in an index, or it is in SP-GiST. This
   * drops those indexes, and returns the statements that make them again as B-trees of the whole
   * column.
   */
  static List<String> release(Session session, String table, List<Alteration> alterations) {
    Map<String, String> definitions = new LinkedHashMap<>();
    for (Alteration alteration : alterations) {
      String type = alteration.typeName();
      if (type == null || type.equals("text")) {
        continue;
      }
      session.each(
          OF_TEXT,
          row -> {
            String definition = definitions.getOrDefault(row.text(1), row.text(2));
            // The prefix of a varchar is that of a cast.
            String whole =
                definition
                    .replace("USING spgist (" + row.text(3) + ")", "(" + row.text(3) + ")")
                    .replace(prefix(row.text(3)), row.text(3))
                    .replace(prefix("(" + row.text(3) + ")::text"), row.text(3));
            if (!whole.equals(definition)) {
              definitions.put(row.text(1), whole);
            }
          },
          table,
          alteration.column());
    }
    definitions.keySet().forEach(index -> session.execute("drop index " + index));
    return List.copyOf(definitions.values());
  }

  static String name(TableName table, List<String> columns) {
    return Names.fit(table.table() + "__by__" + String.join("__", columns));
  }

  private static boolean mayBeLong(Column column) {
    return column.type().equals(ColumnType.TEXT) && !SHORT.contains(column.name());
  }

  private static String statement(
      TableName table, List<Column> columns, boolean unique, String parts) {
    String name = name(table, columns.stream().map(Column::name).toList());
    return "create %sindex if not exists %s on %s %s"
        .formatted(unique ? "unique " : "", Sql.quote(name), Sql.quote(table), parts);
  }
}
