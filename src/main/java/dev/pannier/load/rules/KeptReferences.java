package dev.pannier.load.rules;

import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.state.RouteTables;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A fact keeps the surrogate key of a record that has since left its dimension. Once a history has
 * been mended, this tells which of those keys the fact would still have found.
 *
 * @param doubtful for a lookup's column, the temporary table of the loaded keys whose records are
 *     deleted, have undone versions, or are gone from the PSA
 */
record KeptReferences(Map<String, String> doubtful) {
  static final KeptReferences NONE = new KeptReferences(Map.of());

  /** Call it outside the load's transaction, so that its tables outlast a failed attempt. */
  static KeptReferences prepare(LoadContext load) {
    LoadPlan plan = load.plan();
    TargetModel own = plan.before().model();
    if (!plan.mending() || own == null) {
      return NONE;
    }
    Map<String, String> doubtful = new HashMap<>();
    plan.target()
        .config()
        .lookups()
        .forEach(
            (name, lookup) -> {
              String column = Names.column(name);
              if (own.defined().lookup(column).isPresent() && plan.column(column).isPresent()) {
                query(load, Sql.quote(column), load.project().target(lookup.target()))
                    .ifPresent(
                        query -> {
                          String table = load.stageTable() + "_doubtful_" + doubtful.size();
                          load.create("find doubtful references", table, query);
                          load.index(
                              load.session().dialect().temporary(table),
                              List.of(new Column("surrogate", ColumnType.BIGINT)));
                          doubtful.put(column, table);
                        });
              }
            });
    return new KeptReferences(doubtful);
  }

  /** Empty where no key is kept. No version ever leaves an `scd2` table but by mending. */
  private static Optional<String> query(LoadContext load, String column, Target dimension) {
    Session session = load.session();
    Route route = load.project().route(dimension.route());
    String undone =
        RouteTables.undone(session, route.name())
            .map(table -> "select distinct _first_seq from " + Sql.quote(table))
            .orElse("select cast(null as bigint) as _first_seq");
    return new TargetStore(session)
        .read(dimension.name())
        .filter(state -> state.route().equals(route.name()) && state.lastSeq() > 0)
        .map(TargetState::model)
        .filter(model -> model.strategy() != Strategy.SCD2)
        .map(
            model ->
                """
                select * from (
                  select f.surrogate, count(p._seq) = 0 or count(u._first_seq) > 0 as mended,
                    case when max(p._seq) filter (where p._deleted) = max(p._seq)
                      then max(p._collected_at) filter (where p._deleted) end as left_at
                  from (select distinct %1$s as surrogate from %2$s where %1$s is not null) f
                    left join %3$s p on p._first_seq = f.surrogate - %4$d and p._change <> 'older'
                    left join (%5$s) u on u._first_seq = f.surrogate - %4$d
                  group by f.surrogate) judged
                where mended or left_at is not null\
                """
                    .formatted(
                        column,
                        load.plan().table(),
                        Sql.quote(route.psa()),
                        model.keyBase(),
                        undone));
  }

  /**
   * The condition on which a staged row `s` may take the key that a loaded row `d` has: the record
   * was deleted only after the row was collected, and no undone value can have made them match.
   */
  Optional<String> condition(Lookup lookup, LoadPlan plan) {
    if (!plan.mending()) {
      return Optional.of("true");
    }
    return Optional.ofNullable(doubtful.get(lookup.column()))
        .map(
            table ->
                """
                not exists (select 1 from %s u, %s p where u.surrogate = d.%s and p._seq = s._seq
                  and (u.left_at is null or u.left_at <= p._collected_at or %s))\
                """
                    .formatted(
                        table,
                        Sql.quote(plan.route().psa()),
                        Sql.quote(lookup.column()),
                        lookup.byKey() ? "false" : "u.mended"));
  }
}
