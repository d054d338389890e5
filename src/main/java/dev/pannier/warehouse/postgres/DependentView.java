package dev.pannier.warehouse.postgres;

import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A view or materialized view as it was before it was dropped, from which it is made again.
 *
 * @param header its CREATE statement, up to the query
 * @param filled whether it is a materialized view that had rows to show
 * @param attachments the statements that restore its comments, triggers, rules and indexes
 * @param facts all that must be the same afterwards. It covers more than can be restored
 */
record DependentView(
    String name,
    String kind,
    String owner,
    String header,
    String query,
    boolean filled,
    List<Line> grants,
    List<Line> attachments,
    List<Line> facts) {
  /** A statement or a fact, about one column or else about the whole view. */
  record Line(@Nullable String column, String text) {}

  private static final String VIEW =
      """
      with v as (
        select *, cast(cast(oid as regclass) as text) as name,
          case relkind when 'm' then 'materialized view' else 'view' end as kind
        from pg_class where oid = to_regclass(?)),
      col as (select a.* from v join pg_attribute a on attrelid = v.oid and attnum > 0),
      privilege as (
        select attname, attnum, p.* from (
          select cast(null as name) as attname, 0 as attnum, coalesce(relacl, acldefault('r', relowner)) as acl from v
          union all select attname, attnum, attacl from col) g, aclexplode(acl) with ordinality p),
      attached as (
        select distinct classid, objid, i.type, i.identity
        from v join pg_depend on refclassid = cast('pg_class' as regclass) and refobjid = v.oid and deptype = 'a',
          pg_identify_object(classid, objid, 0) i)
      """;

  private static final String DEFINITION =
      VIEW
          + """
          select name, kind, quote_ident(pg_get_userbyid(relowner)),
            format('create %s %s %s %s %s as ', kind, name,
              (select 'using ' || quote_ident(amname) from pg_am where oid = relam),
              (select 'with (' || string_agg(format('%s = %L', option_name, option_value), ', ') || ')' from pg_options_to_table(reloptions)),
              (select 'tablespace ' || quote_ident(spcname) from pg_tablespace where oid = reltablespace)),
            rtrim(pg_get_viewdef(oid), ';'), relkind = 'm' and relispopulated
          from v
          """;

  /** A privilege that was passed on is granted by the same role again, so it can be revoked. */
  private static final String GRANTS =
      VIEW
          + """
          select attname, format(
            case grantor when relowner then '%2$s' else 'set local role %1$I; %2$s; reset role' end,
            pg_get_userbyid(grantor),
            format('grant %s %s on %s to %s %s', privilege_type, '(' || quote_ident(attname) || ')', name,
              case grantee when 0 then 'public' else quote_ident(pg_get_userbyid(grantee)) end,
              case when is_grantable then 'with grant option' end))
          from v, privilege order by attnum, ordinality
          """;

  private static final String REVOCATIONS =
      VIEW
          + """
          select distinct null, format('revoke all on %s from %s', name,
            case grantee when 0 then 'public' else quote_ident(pg_get_userbyid(grantee)) end)
          from v, privilege
          """;

  private static final String ATTACHMENTS =
      VIEW
          + """
          select attname, statement from (
            select 1, cast(null as name), pg_get_indexdef(indexrelid) from v join pg_index on indrelid = v.oid
            union all select 1, null, pg_get_triggerdef(t.oid) from v join pg_trigger t on tgrelid = v.oid
            union all select 1, null, pg_get_ruledef(r.oid) from v join pg_rewrite r on ev_class = v.oid and rulename <> '_RETURN'
            union all select 1, attname, format('alter view %s alter column %I set default %s', name, attname, pg_get_expr(adbin, adrelid))
              from v, col join pg_attrdef on adrelid = attrelid and adnum = attnum
            union all select 2, null, format('comment on %s %s is %L', kind, name, description)
              from v join pg_description on classoid = cast('pg_class' as regclass) and objoid = v.oid and objsubid = 0
            union all select 2, attname, format('comment on column %s.%I is %L', name, attname, description)
              from v, col join pg_description on classoid = cast('pg_class' as regclass) and objoid = attrelid and objsubid = attnum
            union all select 2, null, format('comment on %s %s is %L', type, identity, description)
              from attached join pg_description on classoid = classid and objoid = objid
          ) s(position, attname, statement) order by position
          """;

  /** Of a column's options, only those that a user can set count: a server may add its own. */
  private static final String FACTS =
      VIEW
          + """
          select cast(null as name), format('%s', row(relowner, reloptions, reltablespace, relam, relpersistence,
            (select t.reloptions from pg_class t where t.oid = v.reltoastrelid), obj_description(oid, 'pg_class'), obj_description(reltype, 'pg_type'),
            (select typacl from pg_type where oid = reltype))) from v
          union all select attname, format('%s', row(grantor, grantee, privilege_type, is_grantable)) from privilege
          union all select attname, format('%s', row(array(select o from unnest(attoptions) o where starts_with(o, 'n_distinct')),
            attcompression, nullif(attstattarget, -1),
            nullif(attstorage, (select typstorage from pg_type where oid = atttypid)), atthasdef, col_description(attrelid, attnum))) from col
          union all select null, format('%s', row(type, identity, (select description from pg_description where classoid = classid and objoid = objid)))
            from attached where classid <> cast('pg_attrdef' as regclass)
          union all select null, format('%s', row(cast(indexrelid as regclass), indisclustered, (select reltablespace from pg_class where oid = indexrelid)))
            from v join pg_index on indrelid = v.oid
          union all select null, format('%s', row(objsubid, provider, label)) from v join pg_seclabel on classoid = cast('pg_class' as regclass) and objoid = v.oid
          order by 1, 2
          """;

  static DependentView read(Session session, String name) {
    List<Line> grants = lines(session, GRANTS, name);
    List<Line> attachments = lines(session, ATTACHMENTS, name);
    List<Line> facts = lines(session, FACTS, name);
    Function<ResultRow, DependentView> reader =
        row ->
            new DependentView(
                row.text(1),
                row.text(2),
                row.text(3),
                row.text(4),
                row.text(5),
                row.flag(6),
                grants,
                attachments,
                facts);
    return session.first(DEFINITION, reader, name).orElseThrow();
  }

  private static List<Line> lines(Session session, String query, String name) {
    return session.list(query, row -> new Line(row.textOrNull(1), row.text(2)), name);
  }

  String describe() {
    return "the " + kind + " " + name;
  }

  void drop(Session session) {
    session.execute("drop " + kind + " " + name);
  }

  /** Makes the view over this query. A materialized one stays empty until {@link #fill}. */
  void create(Session session, String over) {
    session.execute(header + over + (kind.equals("view") ? "" : " with no data"));
    session.execute("alter " + kind + " " + name + " owner to " + owner);
  }

  /** Gives the new view all that the old one had, and returns whether the two now agree. */
  boolean restore(Session session) {
    Set<String> columns =
        Set.copyOf(session.list(VIEW + "select attname from col", row -> row.text(1), name));
    List<String> wanted = texts(grants, columns);
    if (!texts(lines(session, GRANTS, name), columns).equals(wanted)) {
      // Default privileges may have given the new view more than the old one had.
      texts(lines(session, REVOCATIONS, name), columns).forEach(session::execute);
      wanted.forEach(session::execute);
    }
    texts(attachments, columns).forEach(session::execute);
    Set<@Nullable String> had = new HashSet<>(facts.stream().map(Line::column).toList());
    return lines(session, FACTS, name).stream()
        .filter(fact -> had.contains(fact.column))
        .toList()
        .equals(about(facts, columns));
  }

  private static List<Line> about(List<Line> lines, Set<String> columns) {
    return lines.stream()
        .filter(line -> line.column == null || columns.contains(line.column))
        .toList();
  }

  private static List<String> texts(List<Line> lines, Set<String> columns) {
    return about(lines, columns).stream().map(Line::text).toList();
  }

  /** REFRESH runs the query as the view's owner, under that role's row security. */
  void fill(Session session) {
    if (filled) {
      session.execute("refresh materialized view " + name);
    }
  }
}
