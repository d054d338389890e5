package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads all the records of a PSA, or of a table like it, a few at a time. */
public record StoredRecords(Session session, Route route, TableName table) {
  /** A row that has a record. Its scope is empty if it has none. */
  public record Version(
      long seq, String key, long hash, String scope, RawRecord record, Spelling spelling) {}

  /** Fills a temporary table with what a function makes of each version; null stands for no row. */
  public void mapInto(
      TableName results, Function<Version, @Nullable Object @Nullable []> function) {
    String query =
        """
        select p._seq, p._key, p._hash, p._scope, %s, e.spelling from %s p
        left join %s e on e.extract_id = p._extract
        where p._seq between ? and ? and p._record is not null order by p._seq\
        """
            .formatted(
                session.dialect().asUtf8("cast(p._record as text)"),
                Sql.quote(table),
                new ExtractStore(session, route.name()).origins());
    // An undone extract's spelling is not kept.
    Spelling last =
        new ExtractStore(session, route.name())
            .lastSpellingUpTo(Long.MAX_VALUE)
            .orElse(Spelling.json(route.zone()));
    RecordParser parser = new RecordParser();
    long lastSeq = session.number("select max(_seq) from " + Sql.quote(table));
    long atOnce = RespelledRows.rowsAtOnce(session, route);
    for (long first = Math.max(1, session.number("select min(_seq) from " + Sql.quote(table)));
        first <= lastSeq;
        first += atOnce) {
      Map<String, Spelling> spellings = new HashMap<>();
      List<@Nullable Object[]> rows = new ArrayList<>();
      session.stream(
          query,
          row -> {
            String spelling = row.textOrNull(6);
            @Nullable Object[] result =
                function.apply(
                    new Version(
                        row.number(1),
                        row.text(2),
                        row.number(3),
                        requireNonNullElse(row.textOrNull(4), ""),
                        parser.parse(row.utf8(5)).record(),
                        spelling == null
                            ? last
                            : spellings.computeIfAbsent(spelling, Spelling::fromJson)));
            if (result != null) {
              rows.add(result);
            }
          },
          first,
          first + atOnce - 1);
      try (BulkWriter writer = session.bulk(results)) {
        rows.forEach(writer::row);
        writer.finish();
      }
    }
    session.analyze(results);
  }
}
