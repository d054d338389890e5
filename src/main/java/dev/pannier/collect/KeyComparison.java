package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.FeedEntryStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares an extract with the stored keys, in the warehouse. Only keys and hashes are sent there,
 * and only what differs comes back.
 */
final class KeyComparison {
  private static final List<Column> INCOMING =
      List.of(
          new Column("place", ColumnType.BIGINT),
          new Column("_key", ColumnType.TEXT),
          new Column("_hash", ColumnType.BIGINT),
          new Column("_cursor", Cursor.TYPE),
          new Column("_scope", ColumnType.TEXT),
          new Column("kind", ColumnType.BIGINT),
          new Column("page", ColumnType.BIGINT));

  /**
   * An entry that may change its key. Those of one key come together, in the order they apply.
   *
   * @param newest whether no other entry of the key has a higher cursor
   */
  record Candidate(
      String key,
      EncodedEntry incoming,
      @Nullable LatestVersion head,
      boolean alreadyStored,
      boolean newest) {}

  /** How many live records there are, and in how many scopes. */
  record Live(long records, long scopes) {}

  private final Session session;
  private final RunReport report;
  private final Route route;
  private final ExtractSummary extract;
  private final ExtractSpool spool;
  private final RouteStore.Position stored;
  private final String heads;

  /** The table of the staged keys. Empty where no statement will need one. */
  private final String incoming;

  /** Whether the staged keys, hashes and scopes may be others than those in the spool. */
  private boolean translated;

  KeyComparison(
      Session session,
      Collector collector,
      ExtractSummary extract,
      ExtractSpool spool,
      RouteStore.Position stored) {
    this.session = session;
    this.report = collector.report();
    this.route = collector.route();
    this.extract = extract;
    this.spool = spool;
    this.stored = stored;
    this.heads = Sql.quote(RouteTables.keys(route));
    this.incoming = allNew() || (isFirst() && !spool.mayRepeatKey()) ? "" : stage();
  }

  /** Sets aside what only looks like a change. Call it before anything is compared. */
  void prepare() {
    if (incoming.isEmpty()) {
      return;
    }
    if (extract.isFeed()) {
      new FeedEntryStore(session, route.name())
          .removeRepeated(spool.deletionsWithoutCursor(), incoming);
    } else if (!route.hasKey() && extract.plan().kind() == ExtractKind.FILE) {
      absences()
          .ifPresent(
              from ->
                  new RespelledRows(session, route, spool, extract.spelling())
                      .match(incoming, from));
    }
  }

  /** Without a key, nothing says that a delta file's row or a message was seen before. */
  private boolean allNew() {
    return !route.hasKey()
        && extract.plan().mode() == ExtractMode.DELTA
        && extract.plan().kind() != ExtractKind.PASS;
  }

  /** With nothing stored, a comparison can only find keys that came twice. */
  private boolean isFirst() {
    return route.hasKey() && stored.lastSeq() == 0;
  }

  private boolean anyKeyTwice() {
    return anyRepeatedKeyHas("count(*) > 1");
  }

  /** Whether some key came several times, and its entries together meet a condition. */
  private boolean anyRepeatedKeyHas(String condition) {
    return spool.mayRepeatKey()
        && session.number(
                "select 1 from pannier_incoming where _key is not null group by _key having "
                    + condition
                    + " limit 1")
            > 0;
  }

  private void eachSpooled(ExtractSpool.Reader reader) {
    if (!extract.kinds().isEmpty()) {
      spool.each(reader);
    }
  }

  private String stage() {
    long start = System.nanoTime();
    TableName table = session.createTemporary("pannier_incoming", INCOMING);
    try (BulkWriter writer = session.bulk(table)) {
      eachSpooled(
          (place, entry) -> {
            if (entry.kind() != EncodedEntry.Kind.REJECTED) {
              // Identical keyless rows are numbered within their pass, which then stands for the
              // page.
              writer.row(
                  place,
                  entry.key().isEmpty() ? null : entry.key(),
                  entry.hash(),
                  entry.cursor(),
                  entry.scope().isEmpty() ? null : entry.scope(),
                  (long) entry.kind().ordinal(),
                  (long) (route.hasKey() ? entry.page() : entry.pass()));
            }
          });
      writer.finish();
    }
    session.analyze(table);
    translated =
        stored.lastSeq() > 0
            && new Format1Identities(session, route, extract.plan()).translate("pannier_incoming");
    report.step(
        new RunReport.Step("stage keys", null, extract.received(), Times.millisSince(start), null));
    if (route.hasKey()) {
      return "pannier_incoming";
    }
    session.step(
        report,
        "number identical rows",
        null,
        "create temporary table pannier_numbered as select place, _key || '#' || row_number() over"
            + " (partition by _key, page order by place) as _key, _hash, _cursor, _scope, kind,"
            + " page from pannier_incoming");
    session.analyze(session.dialect().temporary("pannier_numbered"));
    return "pannier_numbered";
  }

  private static String is(EncodedEntry.Kind kind) {
    return "kind = " + kind.ordinal();
  }

  void eachRejected(Consumer<EncodedEntry> action) {
    if (extract.kinds().contains(EncodedEntry.Kind.REJECTED)) {
      eachSpooled(
          (place, entry) -> {
            if (entry.kind() == EncodedEntry.Kind.REJECTED) {
              action.accept(entry);
            }
          });
    }
  }

  void eachCandidate(Consumer<Candidate> action) {
    if (isFirst() && !anyKeyTwice()) {
      eachSpooled(
          (place, entry) -> {
            if (entry.hasKey()) {
              action.accept(new Candidate(entry.key(), entry, null, false, true));
            }
          });
      return;
    }
    if (allNew()) {
      AtomicLong rows = new AtomicLong();
      eachSpooled(
          (place, entry) -> {
            if (entry.kind() == EncodedEntry.Kind.RECORD) {
              action.accept(
                  new Candidate(
                      (stored.lastExtract() + 1) + "#" + rows.incrementAndGet(),
                      entry,
                      null,
                      false,
                      true));
            }
          });
      return;
    }
    // A stream's order is the order of events. Elsewhere the cursor gives it, and among equals the
    // last comes first, since it wins.
    String order = extract.isStream() ? "place" : "incoming_cursor nulls last, place desc";
    session.step(
        report,
        "compare",
        null,
        """
        create temporary table pannier_candidates as
        select coalesce(r.first_place, i.place) as first_place, i.place, i._key as incoming_key, i._hash as incoming_hash, i._cursor as incoming_cursor, i._scope as incoming_scope,
          (r._key is not null or i._cursor <= h._cursor) and h._key is not null as may_be_older,
          coalesce(i._cursor >= r.highest, true) as newest, %s
        from %s i
        left join (select _key, min(place) as first_place, max(_cursor) as highest from %2$s where %s group by _key having count(*) > 1) r on r._key = i._key
        left join %s h on h._key = i._key
        where i._key is not null and (r._key is not null or h._key is null or h._deleted <> (%s or %s) or (not %s
          and (h._hash <> i._hash or h._scope is distinct from i._scope)))\
        """
            .formatted(
                LatestVersion.COLUMNS,
                incoming,
                // The search for repeated keys is planned away where there can be none.
                spool.mayRepeatKey(),
                heads,
                is(EncodedEntry.Kind.FLAGGED),
                is(EncodedEntry.Kind.DELETION),
                is(EncodedEntry.Kind.LISTED)));
    boolean anyOlder =
        session.number("select count(*) from pannier_candidates where may_be_older") > 0;
    String known =
        "place in (select place from pannier_candidates c join %s p on p._hash = c.incoming_hash and p._key = c.incoming_key where may_be_older)"
            .formatted(Sql.quote(route.psa()));
    boolean keyIsSpooled = route.hasKey() && !translated;
    session.stream(
        "select place, %s, %s, newest, %s, %s from pannier_candidates h order by first_place, %s"
            .formatted(
                keyIsSpooled ? "null" : "incoming_key",
                anyOlder ? known : "false",
                translated ? "incoming_hash, incoming_scope" : "null, null",
                LatestVersion.COLUMNS,
                order),
        row -> {
          EncodedEntry entry = spool.at(row.number(1));
          action.accept(
              new Candidate(
                  keyIsSpooled ? entry.key() : row.text(2),
                  translated ? asStaged(entry, row.number(5), row.textOrNull(6)) : entry,
                  LatestVersion.read(row, 7),
                  row.flag(3),
                  row.flag(4)));
        });
  }

  private static EncodedEntry asStaged(EncodedEntry entry, long hash, @Nullable String scope) {
    return new EncodedEntry(
        entry.kind(),
        entry.key(),
        scope == null ? "" : scope,
        hash,
        entry.cursor(),
        entry.pass(),
        entry.page(),
        entry.line(),
        entry.text());
  }

  /** Every live key that is missing from a scope which this extract holds completely. */
  void eachAbsent(BiConsumer<String, LatestVersion> action) {
    absences()
        .ifPresent(
            from ->
                session.stream(
                    "select h._key, " + LatestVersion.COLUMNS + from + " order by h._seq",
                    row -> action.accept(row.text(1), requireNonNull(LatestVersion.read(row, 2)))));
  }

  /** Every listed key of which nothing is stored. */
  void eachUncollected(Consumer<String> action) {
    if (stored.lastSeq() > 0) {
      session.stream(
          "select distinct incoming_key from pannier_candidates where _seq is null",
          row -> action.accept(row.text(1)));
    }
  }

  boolean hasAbsences() {
    return absences()
        .filter(from -> session.number("select 1" + from + " limit 1") > 0)
        .isPresent();
  }

  boolean hasKeyOnTwoPages() {
    // Identical keyless rows may be a row that shifted, or really be two.
    return route.hasKey() ? anyRepeatedKeyHas("min(page) < max(page)") : anyKeyTwice();
  }

  /** What is live in the scopes that have an entry of this kind. */
  Live liveIn(EncodedEntry.Kind kind) {
    if (stored.lastSeq() == 0 || !extract.kinds().contains(kind)) {
      return new Live(0, 0);
    }
    return session
        .first(
            "select count(*), count(distinct _scope) from %s where not _deleted and _scope in (select _scope from %s where %s)"
                .formatted(heads, incoming, is(kind)),
            row -> new Live(row.number(1), row.number(2)))
        .orElseThrow();
  }

  /** How many records come to life in scopes that had none. */
  long addedToNewScopes() {
    return stored.lastSeq() == 0
        ? 0
        : session.number(
            """
            select count(distinct _key) from %1$s i where %3$s
              and not exists (select 1 from %2$s h where h._scope = i._scope and not h._deleted)
              and not exists (select 1 from %2$s h where h._key = i._key and not h._deleted)\
            """
                .formatted(incoming, heads, is(EncodedEntry.Kind.RECORD)));
  }

  /** Counts the route's live records, but no further than this, so that a delta stays cheap. */
  long liveUpTo(long most) {
    return session.number(
        "select count(*) from (select 1 from %s where not _deleted%s) live"
            .formatted(heads, most < stored.lastSeq() ? " limit " + most : ""));
  }

  private Optional<String> absences() {
    String inScope = "exists (select 1 from " + incoming + " s where s._scope = h._scope";
    String scope;
    if (!extract.whole() || extract.repeated() || stored.lastSeq() == 0) {
      return Optional.empty();
    } else if (extract.isFull()) {
      scope =
          extract.coversFrom() == null
              ? "true"
              : "(h._cursor is null or h._cursor >= "
                  + extract.coversFrom().position().toPlainString()
                  + ")";
    } else if (extract.plan().mode() == ExtractMode.PARTITION) {
      scope = inScope + ")";
    } else if (extract.kinds().contains(EncodedEntry.Kind.COMPLETE_SCOPE)) {
      scope = inScope + " and " + is(EncodedEntry.Kind.COMPLETE_SCOPE) + ")";
    } else {
      return Optional.empty();
    }
    if (extract.kinds().contains(EncodedEntry.Kind.KEPT_SCOPE)) {
      // A record stored before its route became an ID list has no scope, but its key is its ID.
      scope +=
          " and not exists (select 1 from %s s where s._scope = coalesce(h._scope, h._key) and %s)"
              .formatted(incoming, is(EncodedEntry.Kind.KEPT_SCOPE));
    }
    return Optional.of(
        " from %s h where not h._deleted and %s and not exists (select 1 from %s i where i._key = h._key)"
            .formatted(heads, scope, incoming));
  }
}
