package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Route;
import dev.pannier.record.Field;
import dev.pannier.record.TableName;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.HeldVersions;
import dev.pannier.state.RenumberedStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.RouteTables;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts a rewritten history in the place of the old one. Its rows and extracts take numbers above
 * the route's last, so that no `_seq` ever means another version, and what refers to them follows.
 *
 * @param end where the route stood before
 */
record Renumbering(
    Collector collector, Session session, Timeline timeline, RouteStore.Position end) {
  /** The table of {@link Replay#COLUMNS}. */
  static final String ROWS = "pannier_rewritten";

  private static final String MOVES = "pannier_moves";
  private static final String ENDS = "pannier_ends";

  /**
   * @param touched the condition for the old rows that {@link #ROWS} stands in for
   */
  void apply(String touched, long largestText) {
    Route route = collector.route();
    long largestRecord =
        Math.max(largestText, new ExtractStore(session, route.name()).largestRecordAfter(0));
    session.dialect().makeRoomFor(session, largestRecord);
    run(
        "keep other keys",
        """
        insert into %s select _seq, _seq, _seq, -1, _seq, _previous_seq, _first_seq, _extract, _run_id, _hash,
          _key, _deleted, _change, _collected_at, _version_at, _cursor, _cursor_at, _scope
        from %2$s where _seq in (select _seq from %2$s where _seq > %3$d except select _seq from %2$s where %4$s)\
        """,
        ROWS,
        psa(),
        afterSeq(),
        touched);
    long firstId = number();
    replaceRows();
    new ExtractHistory(session, route)
        .renumber(timeline.start().lastExtract() + 1, ENDS, largestRecord);
    new RenumberedStore(session, route.name()).follow(MOVES, afterSeq(), end.lastSeq());
    HeldVersions.follow(session, route.name(), MOVES, afterSeq(), end.lastSeq());

    // A snapshot carries on from the route's last extract, so that has to be one which exists.
    int staying = timeline.staying().size();
    RouteStore.Position next =
        new RouteStore.Position(
            end.lastSeq() + session.number("select count(*) from " + ROWS),
            staying == 0 ? timeline.start().lastExtract() : firstId + staying - 1);
    new RouteStore(session, route).move(end, next);
    followInTargets();
  }

  /** Numbers the rows and the extracts, and returns the first of those. */
  private long number() {
    long firstId =
        timeline.staying().stream()
                .mapToLong(step -> step.stored.id())
                .reduce(end.lastExtract(), Math::max)
            + 1;
    session.createTemporary(
        "pannier_order",
        EvidenceTables.numbers("step", "anchor", "former"),
        rows ->
            timeline
                .staying()
                .forEach(step -> rows.row((long) step.position, step.follows, step.stored.id())));
    // A row without an id marks where an extract ends.
    create(
        MOVES,
        """
        select id, was, former, step, %d + count(id) over earlier as seq, sum(deletion) over earlier as deletions
        from (
          select id, was, anchor, step, cast(null as bigint) as former, case when _change = 'deleted' then 1 else 0 end as deletion from %s
          union all select null, null, anchor, step, former, 0 from pannier_order) u
        window earlier as (order by anchor, step, id nulls last rows unbounded preceding)\
        """
            .formatted(end.lastSeq(), ROWS));
    create(
        ENDS,
        """
        select former, extract_id, last_seq, added - deleted as changed, deleted from (
          select former, %d + row_number() over w as extract_id, seq as last_seq, seq - coalesce(lag(seq) over w, %d) as added,
            cast(deletions - coalesce(lag(deletions) over w, 0) as bigint) as deleted
          from %s where id is null window w as (order by step)) e\
        """
            .formatted(firstId - 1, end.lastSeq(), MOVES));
    return firstId;
  }

  private void replaceRows() {
    session.analyze(session.dialect().temporary(ROWS));
    run(
        "store versions",
        """
        insert into %1$s (_seq, _key, _record, _deleted, _collected_at, _run_id, _change, _version_at, _extract, _first_seq, _previous_seq, _hash, _cursor, _cursor_at, _scope)
        select m.seq, r._key, coalesce(p._record, t._record), r._deleted, r._collected_at, r._run_id, r._change, r._version_at,
          coalesce(e.extract_id, r._extract), coalesce(f.seq, r._first_seq), coalesce(b.seq, r.previous), r._hash, r._cursor, r._cursor_at, r._scope
        from %2$s r join %3$s m on m.id = r.id
        left join %3$s b on b.id = r.previous
        left join (select id, seq from %3$s where id > %6$d) f on f.id = r._first_seq
        left join %4$s e on e.former = r._extract
        left join %1$s p on p._seq = r.source
        left join %5$s t on t.source = r.source
        order by m.seq\
        """,
        psa(),
        ROWS,
        MOVES,
        ENDS,
        EvidenceTables.TEXTS,
        end.lastSeq());
    String keys = Sql.quote(RouteTables.keys(collector.route()));
    String concerned = "_key in (select _key from %s where _seq > %d)".formatted(psa(), afterSeq());
    create(
        "pannier_newest",
        "select max(_seq) as _seq from %s where %s and _change <> 'older' and (_seq <= %d or _seq > %d) group by _key"
            .formatted(psa(), concerned, afterSeq(), end.lastSeq()));
    run("retire keys", "delete from %s where %s", keys, concerned);
    run(
        "record keys",
        """
        insert into %s (_key, _seq, _first_seq, _hash, _cursor, _scope, _deleted, _flagged, _version_at)
        select _key, _seq, _first_seq, _hash, _cursor, _scope, _deleted, _deleted and _record is not null, _version_at
        from %s where _seq in (select _seq from pannier_newest)\
        """,
        keys,
        psa());
    run(
        "remove old versions",
        "delete from %s where _seq > %d and _seq <= %d",
        psa(),
        afterSeq(),
        end.lastSeq());
    session.analyze(collector.route().psa());
  }

  /**
   * Marks the targets for a refill, which also drops the columns that only an undone extract had.
   */
  private void followInTargets() {
    Map<Long, RouteStore.Position> moved = new HashMap<>();
    session.stream(
        "select former, last_seq, extract_id from " + ENDS,
        row -> moved.put(row.number(1), new RouteStore.Position(row.number(2), row.number(3))));
    long start = timeline.start().lastExtract();
    boolean anyRecord =
        session.number("select 1 from " + psa() + " where not _deleted limit 1") > 0;
    TargetStore targets = new TargetStore(session);
    targets
        .loaded()
        .forEach(
            (name, state) -> {
              if (!state.route().equals(collector.route().name())) {
                return;
              }
              TargetModel model = requireNonNull(state.model());
              // A table that is left empty keeps its columns until it has records again. One that
              // the project has lost is not refilled, and erase must still find its fields.
              boolean keepsColumns =
                  !anyRecord
                      || collector.route().targets().stream()
                          .noneMatch(target -> target.name().equals(name));
              List<Field> fields = follow(model.fields(), moved, keepsColumns);
              // A refill does not make the versions that were loaded before wait again.
              long lastSeq =
                  state.lastExtract() <= start
                      ? state.lastSeq()
                      : moved.entrySet().stream()
                          .filter(each -> each.getKey() <= state.lastExtract())
                          .mapToLong(each -> each.getValue().lastSeq())
                          .max()
                          .orElse(end.lastSeq());
              targets.replace(
                  name,
                  state,
                  new TargetState(
                      state.route(),
                      lastSeq,
                      Math.min(state.lastExtract(), start),
                      state.loadedAt(),
                      model.with(fields),
                      true,
                      state.mendedAt()));
            });
  }

  /** What a target still knows of its fields. Its refill finds any others again. */
  private List<Field> follow(
      List<Field> known, Map<Long, RouteStore.Position> moved, boolean keepsColumns) {
    List<Field> fields = new ArrayList<>();
    Set<String> freed = new HashSet<>();
    for (Field field : known) {
      RouteStore.Position seen = moved.get(field.seenIn());
      if (field.seenIn() <= timeline.start().lastExtract()) {
        fields.add(field);
      } else if (seen != null) {
        fields.add(field.firstSeenIn(seen.lastExtract()));
      } else if (keepsColumns) {
        fields.add(field.takenBack());
      } else {
        freed.add(field.plainColumn());
      }
    }
    // One that got a suffix, since an undone field had its name, is named again.
    fields.removeIf(field -> freed.contains(Names.column(field.path())));
    return fields;
  }

  private long afterSeq() {
    return timeline.start().lastSeq();
  }

  private String psa() {
    return Sql.quote(collector.route().psa());
  }

  private void create(String table, String query) {
    TableName name = session.dropTemporary(table);
    session.execute("create temporary table " + table + " as " + query);
    session.analyze(name);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void run(String step, String format, Object... arguments) {
    session.step(collector.report(), step, null, format.formatted(arguments));
  }
}
