package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.record.TableName;
import dev.pannier.shape.Aliases;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Spelling;
import dev.pannier.values.TextFormula;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Format 1 made keys, hashes and scopes from texts as they came, in any Unicode form and with ="…"
 * around a cell. What it stored keeps them. A route's stored records are looked through once; those
 * that would be known otherwise today are listed in a table, which translates each extract.
 */
final class Format1Identities {

  private static final Column KEY = new Column("new_key", ColumnType.TEXT);
  private static final List<Column> FOUND =
      List.of(
          new Column("_seq", ColumnType.BIGINT),
          KEY,
          new Column("new_hash", ColumnType.BIGINT),
          new Column("new_scope", ColumnType.TEXT),
          new Column("_key", ColumnType.TEXT),
          new Column("_hash", ColumnType.BIGINT),
          new Column("_scope", ColumnType.TEXT));

  private record Identity(String key, long hash, String scope) {}

  private record Difference(long seq, Identity today, Identity stored) {
    void writeTo(BulkWriter writer) {
      writer.row(seq, today.key, today.hash, today.scope, stored.key, stored.hash, stored.scope);
    }
  }

  /** Reads the records that were stored under one spelling. */
  private record Reader(
      String spelling, boolean cells, RouteFields fields, RecordIdentities identities) {}

  private final Session session;
  private final Route route;
  private final ExtractPlan plan;
  private final TableName table;
  private final RecordParser parser = new RecordParser();
  private @Nullable Reader reader;

  Format1Identities(Session session, Route route, ExtractPlan plan) {
    this.session = session;
    this.route = route;
    this.plan = plan;
    this.table = RouteTables.format1Identities(route);
  }

  /**
   * Gives staged entries what they are stored under, and says whether that can be anything else.
   */
  boolean translate(String staged) {
    if (!RecordIdentities.ignoresUnicodeForms(route) || !hasTable()) {
      return false;
    }
    String update = "update " + staged + " as i set %s from " + Sql.quote(table) + " f where %s";
    session.execute(
        update.formatted("_hash = f._hash", "f.new_key = i._key and f.new_hash = i._hash"));
    session.execute(update.formatted("_key = f._key", "f.new_key = i._key and f._key is not null"));
    session.execute(update.formatted("_scope = f._scope", "f.new_scope = i._scope"));
    return true;
  }

  private boolean hasTable() {
    MarkStore marks = new MarkStore(session, route.name());
    if (marks.get(Mark.HAS_FORMAT_1_IDENTITIES) == null) {
      boolean any = findDifferences();
      session.transaction(
          () -> {
            if (any) {
              createTable();
            }
            marks.put(Mark.HAS_FORMAT_1_IDENTITIES, String.valueOf(any));
          });
    }
    return Boolean.parseBoolean(marks.get(Mark.HAS_FORMAT_1_IDENTITIES));
  }

  private boolean findDifferences() {
    ExtractStore extracts = new ExtractStore(session, route.name());
    long lastSeq = extracts.lastSeqOfFormat1();
    if (lastSeq == 0) {
      return false;
    }
    String text = "cast(p._record as text)";
    String query =
        """
        select p._seq, p._key, p._hash, p._scope, e.spelling, %s
        from %s p join %4$s e on e.extract_id = p._extract
        where p._seq between ? and ? and (bit_length(%3$s) > 8 * length(%3$s) or strpos(%3$s, ?) > 0)
        order by p._seq\
        """
            .formatted(
                session.dialect().asUtf8(text), Sql.quote(route.psa()), text, extracts.origins());
    TableName found = session.createTemporary("pannier_former", FOUND);
    long atOnce = RespelledRows.rowsAtOnce(session, route);
    for (long first = 1; first <= lastSeq; first += atOnce) {
      long last = Math.min(lastSeq, first + atOnce - 1);
      List<Difference> some = new ArrayList<>();
      session.each(query, row -> difference(row).ifPresent(some::add), first, last, "\"=\\\"");
      session.write(found, writer -> some.forEach(difference -> difference.writeTo(writer)));
    }
    session.analyze(found);
    return session.exists("select 1 from pannier_former");
  }

  private Optional<Difference> difference(ResultRow row) {
    String key = row.text(2);
    String unnumbered = route.hasKey() ? key : key.substring(0, key.indexOf('#'));
    Identity stored =
        new Identity(unnumbered, row.number(3), requireNonNullElse(row.textOrNull(4), ""));
    Reader read = readerOf(row.text(5));
    RecordIdentities identities = read.identities();
    RawRecord asStored = read.fields().redacted(parser.parse(row.utf8(6)).record());
    RawRecord record = identities.comparable(read.cells() ? unquoted(asStored) : asStored);
    // The hash is a sum over fields, so those that the PSA spells another way cancel out.
    long hash = stored.hash() + identities.hash(record) - identities.hash(asStored);
    String scope = read.fields().scope(record, stored.scope());
    String today = identities.key(record, scope, hash);
    if (today == null) {
      return Optional.empty();
    }
    Identity identity = new Identity(today, hash, scope);
    // A keyless delta's rows are numbered, and are never looked for again.
    boolean numbered = !route.hasKey() && stored.key().length() != today.length();
    return numbered || stored.equals(identity)
        ? Optional.empty()
        : Optional.of(new Difference(row.number(1), identity, stored));
  }

  private static RawRecord unquoted(RawRecord record) {
    List<JsonNode> cells = new ArrayList<>(record.values());
    cells.replaceAll(cell -> requireNonNullElse(TextFormula.unquoted(cell), cell));
    return new RawRecord(record.names(), cells);
  }

  private Reader readerOf(String storedSpelling) {
    if (reader == null || !reader.spelling().equals(storedSpelling)) {
      Spelling spelling = Spelling.fromJson(storedSpelling);
      ExtractPlan then =
          new ExtractPlan(plan.name(), plan.kind(), plan.mode(), null, () -> spelling);
      RouteFields fields = new RouteFields(route, then, Aliases.NONE);
      RecordIdentities identities = new RecordIdentities(route, then, fields);
      reader = new Reader(storedSpelling, spelling.cells(), fields, identities);
    }
    return reader;
  }

  /**
   * Each row translates a key, a hash or a scope. Where one record was stored under two forms of
   * its key, the live one counts, and then the newer.
   */
  private void createTable() {
    session.execute(
        """
        create table %1$s as
        with known as (
          select new_key, k._key, h._hash,
            row_number() over (partition by new_key order by h._deleted, h._seq desc) as place
          from (select new_key, _key from pannier_former union select new_key, new_key from pannier_former) k
            join %2$s h on h._key = k._key || %3$s),
        hashes as (
          select f.new_key, f.new_hash, f._hash,
            row_number() over (partition by f.new_key, f.new_hash order by f._seq desc) as place
          from pannier_former f join known k on k.place = 1 and k.new_key = f.new_key and k._key = f._key
          where f.new_hash <> f._hash and f.new_hash <> k._hash)
        select new_key, _key, cast(null as bigint) as new_hash, cast(null as bigint) as _hash,
          cast(null as text) as new_scope, cast(null as text) as _scope
        from known where place = 1 and _key <> new_key
        union all
        select new_key, null, new_hash, _hash, null, null from hashes where place = 1
        union all
        select null, null, null, null, new_scope, min(_scope) from pannier_former f
        where new_scope <> _scope and not exists (select 1 from %2$s h where h._scope = f.new_scope and not h._deleted)
        group by new_scope\
        """
            .formatted(
                Sql.quote(table),
                Sql.quote(RouteTables.keys(route)),
                Sql.literal(route.hasKey() ? "" : "#1")));
    for (Column column : List.of(KEY, new Column("new_scope", ColumnType.TEXT))) {
      session.dialect().index(table, List.of(column), false).forEach(session::execute);
    }
    session.analyze(table);
  }
}
