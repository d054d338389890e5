package dev.pannier.warehouse.postgres;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;

/**
 * The statements that give tables a replica identity. Without one, PostgreSQL refuses to update or
 * delete in a table that is published, as all are under FOR ALL TABLES. FULL needs no key, and
 * costs nothing unless `wal_level` is `logical`.
 */
final class ReplicaIdentity {
  private static final String LACKING =
      """
      select format('alter table %I.%I replica identity full', nspname, relname)
      from pg_class c join pg_namespace n on n.oid = relnamespace
      where relkind = 'r' and relpersistence = 'p' and pg_has_role(relowner, 'usage') and relreplident <> 'f'
        and not exists (select from pg_index where indrelid = c.oid and indimmediate
          and case relreplident when 'd' then indisprimary else indisreplident end)
      """;

  private ReplicaIdentity() {}

  static List<String> ofNewTable(Session session, String name) {
    return session.list(LACKING + "and c.oid = to_regclass(?)", row -> row.text(1), name);
  }

  /** A table that may be a user's own is changed only if it must be. So are its partitions. */
  static List<String> ifPublished(Session session, TableName table) {
    return session.list(
        LACKING
            + """
            and c.oid = any (array(select to_regclass(?) union select relid from pg_partition_tree(to_regclass(?))))
            and exists (
              select from pg_publication p join pg_publication_tables using (pubname)
              where (pubupdate or pubdelete) and (select t.oid from pg_class t join pg_namespace s on s.oid = t.relnamespace where s.nspname = schemaname and t.relname = tablename)
                in (select c.oid union select relid from pg_partition_ancestors(c.oid)))
            """,
        row -> row.text(1),
        Sql.quote(table),
        Sql.quote(table));
  }

  static List<String> ofStateTables(Session session) {
    return session.list(
        LACKING + "and nspname in ('pannier', 'pannier_keys', 'psa') order by 1",
        row -> row.text(1));
  }
}
