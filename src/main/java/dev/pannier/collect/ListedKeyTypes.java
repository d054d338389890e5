package dev.pannier.collect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.record.TableName;
import dev.pannier.state.RouteTables;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Keys;
import dev.pannier.values.Spelling;
import dev.pannier.values.ValueReader;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the keys of a list, a feed or a tombstone whose source types them otherwise than the
 * records' source does. A part of a key is compared as written only where both have it as text.
 *
 * @param table the staged keys
 */
record ListedKeyTypes(StagedKeys staged, String table) {
  private static final int ROWS_AT_ONCE = 50_000;
  private static final List<Column> FORMS =
      List.of(new Column("n", ColumnType.BIGINT), new Column("form", ColumnType.TEXT));

  /** Gives each entry that names no stored key the one that it means, and says whether any did. */
  boolean match() {
    Session session = staged.session();
    String keys = Sql.quote(RouteTables.keys(staged.route()));
    List<Boolean> listed = staged.extract().listedAsText();
    List<Boolean> stored = storedAsText().orElse(listed);
    if (stored.equals(listed)) {
      return false;
    }
    session.execute(
        """
        create temporary table pannier_unmatched as
        select row_number() over (order by place) as n, place from %1$s i
        where (%3$s or %4$s) and not exists (select 1 from %2$s h where h._key = i._key)\
        """
            .formatted(
                table,
                keys,
                StagedKeys.is(EncodedEntry.Kind.LISTED),
                StagedKeys.is(EncodedEntry.Kind.DELETION)));
    long unmatched = session.number("select count(*) from pannier_unmatched");
    if (unmatched == 0) {
      return false;
    }
    ValueReader reader = Spelling.json(staged.route().zone()).reader("");
    IntPredicate asWritten = part -> stored.get(part) && listed.get(part);
    storeForms(
        "pannier_listed_forms",
        unmatched,
        "select n, place from pannier_unmatched where n",
        row -> form(staged.spool().at(row.number(2)).key(), asWritten, reader));
    String meant = "select _key, _key as form from " + keys;
    if (IntStream.range(0, stored.size()).anyMatch(part -> stored.get(part) && !listed.get(part))) {
      storeForms(
          "pannier_stored_forms",
          staged.stored().lastSeq(),
          "select _seq, _key from " + keys + " where _seq",
          row -> {
            String form = form(row.text(2), asWritten, reader);
            return form.equals(row.text(2)) ? null : form;
          });
      meant +=
          " union all select _key, form from " + keys + " join pannier_stored_forms on n = _seq";
    }
    return session.execute(
            """
            update %s as i set _key = found._key
            from (select u.place, min(h._key) as _key from pannier_unmatched u
              join pannier_listed_forms l on l.n = u.n join (%s) h on h.form = l.form group by u.place) found
            where i.place = found.place\
            """
                .formatted(table, meant))
        > 0;
  }

  /** How the last record that was stored types its key. */
  private Optional<List<Boolean>> storedAsText() {
    Route route = staged.route();
    return LastRecord.of(staged.session(), route)
        .map(last -> route.config().primaryKey().stream().map(last::hasAsText).toList());
  }

  /** A key with its other parts read as cells are. One that was too long to keep stays as it is. */
  private String form(String key, IntPredicate asWritten, ValueReader reader) {
    int size = staged.extract().listedAsText().size();
    if (size > 1 && !key.endsWith("]")) {
      return key;
    }
    JsonNode parts = size == 1 ? Json.array().add(key) : Json.parse(key);
    return KeyText.of(
        IntStream.range(0, size)
            .mapToObj(
                part ->
                    asWritten.test(part)
                        ? parts.get(part).asText()
                        : Keys.canonical(parts.get(part), () -> reader))
            .toList());
  }

  /** Fills a table from a query that ends in the number which its rows begin with. */
  private void storeForms(
      String name, long last, String query, Function<ResultRow, @Nullable String> form) {
    Session session = staged.session();
    TableName forms = session.createTemporary(name, FORMS);
    for (long first = 1; first <= last; first += ROWS_AT_ONCE) {
      Map<Long, String> some = new HashMap<>();
      session.each(
          query + " between ? and ?",
          row -> some.compute(row.number(1), (n, none) -> form.apply(row)),
          first,
          first + ROWS_AT_ONCE - 1);
      session.write(forms, writer -> some.forEach((n, text) -> writer.row(n, text)));
    }
    session.analyze(forms);
  }
}
