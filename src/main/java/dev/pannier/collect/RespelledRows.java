package dev.pannier.collect;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.values.ValueReader;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Finds the rows of a keyless file that are stored already, in another spelling. Without a key a
 * row is known by its text, so a file that was saved another way would seem to be all new. Only the
 * rows that would be added or deleted are compared by what their values mean.
 */
record RespelledRows(Session session, Route route, ExtractSpool spool, Spelling spelling) {
  private static final int ROWS_AT_ONCE = 50_000;
  private static final int BYTES_AT_ONCE = 16 << 20;
  private static final Hasher64 HASHER = Hashing.komihash5_0();
  private static final List<Column> MEANINGS =
      List.of(new Column("n", ColumnType.BIGINT), new Column("meaning", ColumnType.BIGINT));

  private record Meaning(long number, long hash) {}

  /** Works out one hash for all the spellings of a record. */
  private static final class Reader {
    private record Field(long name, ValueReader values) {}

    private final Spelling spelling;
    private final RecordParser parser = new RecordParser();
    private final Map<String, Field> fields = new HashMap<>();

    Reader(Spelling spelling) {
      this.spelling = spelling;
    }

    long hash(byte[] json) {
      RawRecord record = parser.parse(json).record();
      long sum = 0;
      for (int position = 0; position < record.names().size(); position++) {
        Field field = fields.computeIfAbsent(record.names().get(position), this::field);
        JsonNode value = record.values().get(position);
        String meaning = value.isContainerNode() ? value.toString() : field.values.meaning(value);
        if (meaning != null) {
          sum += HASHER.hashStream().putLong(field.name).putString(meaning).getAsLong();
        }
      }
      return sum;
    }

    private Field field(String name) {
      return new Field(HASHER.hashCharsToLong(Names.loose(name)), spelling.reader(name));
    }
  }

  /**
   * Gives each such staged row the key and the hash under which it is stored.
   *
   * @param absences the `from` clause of the stored rows, as `h`, that the file lacks
   */
  void match(String staged, String absences) {
    long absent = number("pannier_absent", "h._seq", "h._seq, h._key, h._hash" + absences);
    String lacking =
        "place from %s i where not exists (select 1 from %s h where h._key = i._key and not h._deleted)"
            .formatted(staged, Sql.quote(RouteTables.keys(route)));
    long added = absent == 0 ? 0 : number("pannier_added", "place", lacking);
    if (added == 0) {
      return;
    }
    Reader current = new Reader(spelling);
    Map<String, Reader> earlier = new HashMap<>();
    ToLongFunction<ResultRow> spooled = row -> current.hash(spool.text(spool.at(row.number(2))));
    storeMeanings("pannier_added", added, "select n, place from pannier_added a", spooled);
    String record = session.dialect().asUtf8("cast(p._record as text)");
    String origins = new ExtractStore(session, route.name()).origins();
    String query =
        "select n, %s, e.spelling from pannier_absent a join %s p on p._seq = a._seq join %s e on e.extract_id = p._extract"
            .formatted(record, Sql.quote(route.psa()), origins);
    Function<String, Reader> reader = json -> new Reader(Spelling.fromJson(json));
    ToLongFunction<ResultRow> stored =
        row -> earlier.computeIfAbsent(row.text(3), reader).hash(row.utf8(2));
    storeMeanings("pannier_absent", absent, query, stored);
    String ranked =
        "(select n, meaning, row_number() over (partition by meaning order by n) as nth from"
            + " %s_meanings)";
    session.execute(
        """
        update %s as i set _key = stored._key, _hash = stored._hash
        from %s x join %s y on y.meaning = x.meaning and y.nth = x.nth
          join pannier_added added on added.n = x.n join pannier_absent stored on stored.n = y.n
        where i.place = added.place\
        """
            .formatted(
                staged, ranked.formatted("pannier_added"), ranked.formatted("pannier_absent")));
  }

  /** Copies a query's rows into a temporary table, numbered as `n`, and returns how many. */
  private long number(String table, String order, String query) {
    session.execute(
        "create temporary table %s as select row_number() over (order by %s) as n, %s"
            .formatted(table, order, query));
    session.analyze(session.dialect().temporary(table));
    return session.number("select count(*) from " + table);
  }

  /** How many of the route's stored records can be held in memory together. */
  static long rowsAtOnce(Session session, Route route) {
    long largest = new ExtractStore(session, route.name()).largestRecordAfter(0);
    return Math.min(ROWS_AT_ONCE, 1 + BYTES_AT_ONCE / (1 + largest));
  }

  private void storeMeanings(
      String table, long rows, String query, ToLongFunction<ResultRow> meaning) {
    TableName meanings = session.createTemporary(table + "_meanings", MEANINGS);
    long atOnce = rowsAtOnce(session, route);
    for (long first = 1; first <= rows; first += atOnce) {
      List<Meaning> some =
          session.list(
              "%s where n between %d and %d".formatted(query, first, first + atOnce - 1),
              row -> new Meaning(row.number(1), meaning.applyAsLong(row)));
      session.write(meanings, writer -> some.forEach(each -> writer.row(each.number, each.hash)));
    }
    session.analyze(meanings);
  }
}
