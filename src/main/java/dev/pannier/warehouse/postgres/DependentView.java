package dev.pannier.warehouse.postgres;

import dev.pannier.config.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.List;

/**
 * A view that stands on a table, however indirectly. PostgreSQL alters no column under a view, so
 * the view is dropped and made again in the same transaction.
 *
 * @param statements make the view again, with its owner, grants, comments and indexes
 */
record DependentView(String name, String kind, List<String> statements) {
  private static final String VIEWS =
      """
      with recursive dependent(oid, depth) as (
        select cast(to_regclass(?) as oid), 0
        union
        select r.ev_class, depth + 1 from dependent
        join pg_depend d on d.refobjid = dependent.oid and d.classid = cast('pg_rewrite' as regclass)
        join pg_rewrite r on r.oid = d.objid and r.ev_class <> dependent.oid)
      select c.oid, cast(cast(c.oid as regclass) as text), case c.relkind when 'm' then 'materialized view' else 'view' end
      from dependent join pg_class c on c.oid = dependent.oid
      where depth > 0 and c.relkind in ('v', 'm') group by c.oid, c.relkind order by max(depth), c.oid
      """;

  private static final String DEFINITION =
      """
      with v as (select *, cast(cast(oid as regclass) as text) as name, cast(? as text) as kind from pg_class where oid = cast(cast(? as bigint) as oid))
      select statement from (
        select 1, format('create %s %s %s as %s', kind, name, 'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid)) from v
        union all select 2, format('alter %s %s owner to %I', kind, name, pg_get_userbyid(relowner)) from v
        union all select 3, format('grant %s %s on %s to %s %s', a.privilege_type, '(' || quote_ident(g.attname) || ')', name,
            case a.grantee when 0 then 'public' else quote_ident(pg_get_userbyid(a.grantee)) end,
            case when a.is_grantable then 'with grant option' end)
          from v, lateral (select cast(null as name) as attname, relacl as acl
            union all select attname, attacl from pg_attribute where attrelid = v.oid) g, aclexplode(g.acl) a
        union all select 4, case objsubid when 0 then format('comment on %s %s is %L', kind, name, description)
            else format('comment on column %s.%I is %L', name, (select attname from pg_attribute where attrelid = v.oid and attnum = objsubid), description) end
          from v join pg_description on objoid = v.oid and classoid = cast('pg_class' as regclass)
        union all select 5, pg_get_indexdef(indexrelid) from v join pg_index on indrelid = v.oid
        union all select 6, pg_get_triggerdef(t.oid) from v join pg_trigger t on tgrelid = v.oid
      ) s(position, statement) order by position
      """;

  /** Each view comes after those that it stands on. */
  static List<DependentView> on(Session session, TableName table) {
    record Found(long oid, String name, String kind) {}
    return session
        .list(VIEWS, row -> new Found(row.number(1), row.text(2), row.text(3)), Sql.quote(table))
        .stream()
        .map(
            view ->
                new DependentView(
                    view.name,
                    view.kind,
                    session.list(DEFINITION, row -> row.text(1), view.kind, view.oid)))
        .toList();
  }

  String drop() {
    return "drop " + kind + " " + name;
  }

  void restore(Session session) {
    try {
      statements.forEach(session::execute);
    } catch (WarehouseFailure e) {
      throw new WarehouseFailure(
          "the "
              + kind
              + " "
              + name
              + " does not fit the table's new columns ("
              + e.getMessage()
              + "). Change or drop it, and run again.",
          e);
    }
  }
}
