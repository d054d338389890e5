package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.record.TableName;
import dev.pannier.shape.Aliases;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.MarkerStore;
import dev.pannier.state.RouteStore;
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
 * Format 1 made keys, hashes and scopes from texts in any Unicode form and with ="…" around a cell,
 * and read a key that is text as if it were a cell. A route's stored records are looked through
 * once. Those that would be known otherwise today keep their keys and hashes, which targets and
 * details depend on, and are listed in a table that translates each extract. Scopes are rewritten.
 */
public final class Format1Identities {

  private static final Column KEY = new Column("new_key", ColumnType.TEXT);
  private static final List<Column> FOUND =
      List.of(
          new Column("_seq", ColumnType.BIGINT),
          KEY,
          new Column("new_hash", ColumnType.BIGINT),
          new Column("new_scope", ColumnType.TEXT),
          new Column("_key", ColumnType.TEXT),
          new Column("_hash", ColumnType.BIGINT),
          new Column("_scope", ColumnType.TEXT),
          new Column("numbered_key", ColumnType.TEXT));

  private record Identity(String key, long hash, String scope) {}

  private record Difference(long seq, Identity today, Identity stored, String numberedKey) {
    void writeTo(BulkWriter writer) {
      writer.row(
          seq,
          today.key,
          today.hash,
          today.scope,
          stored.key,
          stored.hash,
          stored.scope,
          numberedKey);
    }
  }

  /** Reads the records that were stored under one spelling. */
  private record Reader(
      String spelling,
      boolean cells,
      boolean old,
      RouteFields fields,
      RecordIdentities identities) {}

  private final Session session;
  private final Route route;

  private final TableName table;
  private final RecordParser parser = new RecordParser();
  private @Nullable Reader reader;

  public Format1Identities(Session session, Route route) {
    this.session = session;
    this.route = route;

    this.table = RouteTables.format1Identities(route);
  }

  /**
   * Gives staged entries what they are stored under, and says whether that can be anything else.
   */
  boolean translate(String staged) {
    if (!hasTable()) {
      return false;
    }
    String update = "update " + staged + " as i set %s from " + Sql.quote(table) + " f where %s";
    session.execute(
        update.formatted("_hash = f._hash", "f.new_key = i._key and f.new_hash = i._hash"));
    session.execute(update.formatted("_key = f._key", "f.new_key = i._key and f._key is not null"));

    return true;
  }

  /**
   * Whether the route's listed IDs are compared as written. They are not if format 1 stored a
   * record under an ID other than its key, since nothing tells how that one was written.
   */
  public boolean takesIdsAsWritten() {
    hasTable();
    return !Boolean.parseBoolean(new MarkStore(session, route.name()).get(Mark.FORMAT_1_IDS));
  }

  /**
   * The key under which a record is stored, or would be. Nothing is changed, so it needs no lock.
   */
  public String storedKey(String today) {
    String known = new MarkStore(session, route.name()).get(Mark.HAS_FORMAT_1_IDENTITIES);
    if (known == null ? lastSeqOfFormat1() == 0 : !Boolean.parseBoolean(known)) {
      return today;
    }
    TableName translation =
        known == null ? session.dialect().temporary("pannier_translation") : table;
    if (known == null && session.columns(translation).isEmpty()) {
      findDifferences();
      createTable("temporary table pannier_translation");
    }
    String query =
        "select _key from %s where new_key = ? and _key is not null"
            .formatted(Sql.quote(translation));
    return session.first(query, row -> row.text(1), today).orElse(today);
  }

  /** Call it before a transaction that compares extracts, since it may have to change the PSA. */
  public void prepare() {
    hasTable();
  }

  /** Has the table worked out again, if there is one, since stored records have changed or gone. */
  void forget() {
    if (!session.columns(table).isEmpty()) {
      session.execute("drop table " + Sql.quote(table));
      new MarkStore(session, route.name()).remove(Mark.HAS_FORMAT_1_IDENTITIES);
    }
  }

  private boolean hasTable() {
    MarkStore marks = new MarkStore(session, route.name());
    String known = marks.get(Mark.HAS_FORMAT_1_IDENTITIES);
    if (known != null) {
      return Boolean.parseBoolean(known);
    }
    boolean old = lastSeqOfFormat1() > 0;
    boolean any = old && findDifferences();
    session.transaction(
        () -> {
          if (any) {
            createTable("table " + Sql.quote(table));
            session.dialect().index(table, List.of(KEY), false).forEach(session::execute);
            session.analyze(table);
          }
          if (old && marks.get(Mark.FORMAT_1_IDS) == null) {
            boolean keepsIds =
                listsIds()
                    && session.exists(
                        "select 1 from " + Sql.quote(route.psa()) + " where _scope <> _key");
            marks.put(Mark.FORMAT_1_IDS, String.valueOf(keepsIds));
            if (!keepsIds) {
              rewriteScopes();
            }
          }
          marks.put(Mark.HAS_FORMAT_1_IDENTITIES, String.valueOf(any));
        });
    return any;
  }

  private long lastSeqOfFormat1() {
    return new ExtractStore(session, route.name()).lastSeqOfFormat1();
  }

  /** Whether its scopes, if it has any, are the IDs that a list gave. */
  private boolean listsIds() {
    return route.config().parent() == null && route.config().partitionBy().isEmpty();
  }

  private boolean findDifferences() {
    // Later versions of a record with a key are stored under what format 1 gave it.
    long lastSeq =
        route.hasKey() ? new RouteStore(session, route).position().lastSeq() : lastSeqOfFormat1();
    ExtractStore extracts = new ExtractStore(session, route.name());
    String text = "cast(p._record as text)";
    String query =
        """
        select p._seq, p._key, p._hash, p._scope, e.spelling, %s
        from %s p join %4$s e on e.extract_id = p._extract
        where p._seq between ? and ? and p._record is not null
          and (bit_length(%3$s) > 8 * length(%3$s) or strpos(%3$s, ?) > 0 or %5$s)
        order by p._seq\
        """
            .formatted(
                session.dialect().asUtf8(text),
                Sql.quote(route.psa()),
                text,
                extracts.origins(),
                route.hasKey() || !route.config().partitionBy().isEmpty()
                    ? "strpos(e.spelling, '\"cells\":true') = 0"
                    : "false");
    TableName found = session.createTemporary("pannier_former", FOUND);
    long atOnce = RespelledRows.rowsAtOnce(session, route);
    for (long first = 1; first <= lastSeq; first += atOnce) {
      long last = Math.min(lastSeq, first + atOnce - 1);
      List<Difference> some = new ArrayList<>();
      session.each(query, row -> difference(row).ifPresent(some::add), first, last, "\"=\\\"");
      session.write(found, writer -> some.forEach(difference -> difference.writeTo(writer)));
    }
    session.analyze(found);
    findOwners();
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
    RawRecord record =
        identities.comparable(read.cells() && read.old() ? unquoted(asStored) : asStored);
    // The hash is a sum over fields, so those that the PSA spells another way cancel out.
    long hash =
        stored.hash() + (read.old() ? identities.hash(record) - identities.hash(asStored) : 0);
    String scope = read.fields().scope(record, stored.scope());
    String today = identities.key(record, scope, hash);
    if (today == null) {
      return Optional.empty();
    }
    String listedId = listsIds() && scope.equals(key) ? read.fields().key(asStored, scope) : null;
    Identity identity = new Identity(today, hash, requireNonNullElse(listedId, scope));
    // A keyless delta's rows are numbered, and are never looked for again.
    boolean numbered = !route.hasKey() && stored.key().length() != today.length();
    return numbered || stored.equals(identity)
        ? Optional.empty()
        : Optional.of(new Difference(row.number(1), identity, stored, key));
  }

  private static RawRecord unquoted(RawRecord record) {
    List<JsonNode> cells = new ArrayList<>(record.values());
    cells.replaceAll(cell -> requireNonNullElse(TextFormula.unquoted(cell), cell));
    return new RawRecord(record.names(), cells);
  }

  private Reader readerOf(String storedSpelling) {
    if (reader == null || !reader.spelling().equals(storedSpelling)) {
      Spelling spelling = Spelling.fromJson(storedSpelling);
      ExtractKind kind =
          route.config().source() instanceof FileConfig ? ExtractKind.FILE : ExtractKind.PASS;
      ExtractPlan then = new ExtractPlan("", kind, route.extract(), null, () -> spelling);
      RouteFields fields = new RouteFields(route, then, Aliases.NONE);
      RecordIdentities identities = new RecordIdentities(route, then, fields);
      reader =
          new Reader(
              storedSpelling,
              spelling.cells(),
              spelling.layout().edition() == Spelling.Layout.FIRST_EDITION,
              fields,
              identities);
    }
    return reader;
  }

  /**
   * A stored key may have versions of several records that format 1 took for one. It belongs to
   * that of its newest version, which is the one that the targets show.
   */
  private void findOwners() {
    session.dropTemporary("pannier_owners");
    session.execute(
        """
        create temporary table pannier_owners as
        select f.* from pannier_former f
        join (select max(_seq) as _seq from %s
          where _record is not null and _change <> 'older' and _key in (select numbered_key from pannier_former)
          group by _key) newest on newest._seq = f._seq\
        """
            .formatted(Sql.quote(route.psa())));
    session.analyze(session.dialect().temporary("pannier_owners"));
  }

  /**
   * Each row translates a key or a hash. Where one record was stored under two forms of its key,
   * the live one counts, and then the newer. Where "1.0" is stored under 1, the record "1" needs
   * another.
   */
  private void createTable(String kindAndName) {
    session.execute(
        """
        create %1$s as
        with known as (
          select new_key, k._key, h._hash,
            row_number() over (partition by new_key order by h._deleted, h._seq desc) as place
          from (select new_key, _key from pannier_owners
            union select new_key, new_key from pannier_owners o
            where not exists (select 1 from pannier_owners other where other._key = o.new_key)) k
          join %2$s h on h._key = k._key || %3$s),
        hashes as (
          select f.new_key, f.new_hash, f._hash,
            row_number() over (partition by f.new_key, f.new_hash order by f._seq desc) as place
          from pannier_former f join known k on k.place = 1 and k.new_key = f.new_key and k._key = f._key
          where f.new_hash <> f._hash and f.new_hash <> k._hash)
        select new_key, _key, cast(null as bigint) as new_hash, cast(null as bigint) as _hash
        from known where place = 1 and _key <> new_key
        union all select _key, _key || '…' || md5(_key), null, null from known k
        where not exists (select 1 from known other where other.new_key = k._key) and %4$s
        union all select new_key, null, new_hash, _hash from hashes where place = 1\
        """
            .formatted(
                kindAndName,
                Sql.quote(RouteTables.keys(route)),
                Sql.literal(route.hasKey() ? "" : "#1"),
                route.hasKey()));
  }

  private void rewriteScopes() {
    if (!session.exists("select 1 from pannier_former where new_scope <> _scope")) {
      return;
    }
    String update =
        "update %s as t set _scope = f.new_scope from %s f where f.new_scope <> f._scope and"
            + " t._scope = f._scope and %s";
    TableName keys = RouteTables.keys(route);
    for (TableName changed : List.of(route.psa(), keys)) {
      session.dialect().allowChanges(session, changed).forEach(session::execute);
    }
    String psa = Sql.quote(route.psa());
    session.execute(update.formatted(psa, "pannier_former", "t._seq = f._seq"));
    session.execute(
        update.formatted(psa, "pannier_owners", "t._key = f.numbered_key and t._record is null"));
    session.execute(update.formatted(Sql.quote(keys), "pannier_owners", "t._key = f.numbered_key"));
    new MarkerStore(session, route.name())
        .forget("(select _key, _scope from pannier_former where new_scope <> _scope)");
  }
}
