package dev.pannier.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a change of a column's type does to all that depends on the column. */
class PostgresAlterationTest {
  private static final String VIEWS =
      """
      select relname, pg_get_userbyid(relowner), relacl::text, reloptions::text, obj_description(c.oid), relispopulated,
        (select string_agg(concat(attname, attacl, col_description(c.oid, attnum), atthasdef), ' ' order by attnum)
          from pg_attribute where attrelid = c.oid and attname in ('id', 'amount')),
        (select string_agg(concat(tgname, obj_description(oid)), ' ') from pg_trigger where tgrelid = c.oid),
        (select string_agg(rulename, ' ' order by rulename) from pg_rewrite where ev_class = c.oid),
        (select count(*) from pg_index where indrelid = c.oid)
      from pg_class c where relnamespace = 'public'::regnamespace and relkind in ('v', 'm') order by 1
      """;

  private TestProject project;
  private String url;
  private String database;

  @BeforeEach
  void createRoles(@TempDir Path folder) {
    url = Postgres.newDatabase();
    database = url.substring(url.lastIndexOf('/') + 1);
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    asAdministrator(
        "create role @loader login; create role @reader; create role @guest; alter database "
            + database
            + " owner to @loader; grant all on schema public to public");
    connectAs("@loader");
  }

  /** Roles belong to the whole server, so each test has its own. */
  private String withRoles(String text) {
    return text.replace("@", database + "_");
  }

  private void connectAs(String role) {
    project.write(
        "config/pannier.yaml", "warehouse: {url: '" + url + "', user: " + withRoles(role) + "}");
  }

  private void asAdministrator(String statements) {
    Postgres.execute(url, withRoles(statements));
  }

  private void load(int exit, String target, String... lines) {
    project.fileRoute("t", "primary_key: id\nextract: delta\ntargets: {t: {" + target + "}}");
    project.drop("t", "next.csv", String.join("\n", lines) + "\n");
    project.expect(exit, "run");
  }

  @Test
  void viewsComeBackExactlyWhateverTheDefaultPrivileges() {
    connectAs("postgres");
    load(0, "", "id,amount", "1,100");
    asAdministrator(
        """
        create view pay with (security_barrier, security_invoker) as select id, amount from t with local check option;
        alter view pay owner to @loader; revoke delete on pay from @loader;
        grant select on pay to @reader with grant option; grant update (amount) on pay to public;
        set role @reader; grant select on pay to @guest; grant select (id) on pay to public; reset role;
        alter view pay alter column id set default 7;
        comment on view pay is 'it''s ours'; comment on column pay.amount is 'gross?';
        create function ignore() returns trigger language plpgsql as 'begin return null; end';
        create trigger no_delete instead of delete on pay for each row execute function ignore();
        comment on trigger no_delete on pay is 'keep';
        create rule no_update as on update to pay do instead nothing;
        create view private as select * from pay; grant select on private to @guest;
        create materialized view unfilled with (fillfactor = 70) as select amount from private with no data;
        create index on unfilled (amount); revoke all on unfilled from postgres;
        alter default privileges grant all on tables to @reader, public
        """);
    List<String> before = project.rows(VIEWS);
    load(0, "", "id,amount", "2,0.5");
    assertThat(project.rows(VIEWS)).hasSize(3).isEqualTo(before);
    project.assertRows("select sum(amount) from private", "100.5");
  }

  @Test
  void theLatestViewKeepsItsPrivilegesAndOptionsAsColumnsComeAndGo() {
    load(0, "strategy: append", "id,amount,note", "1,100,a");
    asAdministrator(
        """
        alter view t_latest set (security_invoker); grant select (id, note) on t_latest to @guest;
        alter default privileges for role @loader grant select on tables to @reader
        """);
    load(0, "strategy: append", "id,amount,note,added", "2,0.5,b,x");
    load(0, "strategy: append, exclude: [note]", "id,amount,note,added", "3,1,c,y");
    project.assertRows(
        withRoles(
            """
            select reloptions::text, has_table_privilege('@reader', oid, 'select'),
              has_column_privilege('@guest', oid, 'id', 'select'), (select count(added) from t_latest)
            from pg_class where relname = 't_latest'
            """),
        "{security_invoker=true}|false|true|2");
  }

  @Test
  void aMaterializedViewIsFilledAsItsOwnerFromTheLoadedRows() {
    connectAs("postgres");
    load(0, "", "id,amount", "1,100", "2,200");
    asAdministrator(
        """
        alter table t enable row level security; create policy odd on t using (id % 2 = 1);
        grant select on t to @reader;
        set role @reader; create materialized view seen as select id, amount from t
        """);
    load(0, "", "id,amount", "3,0.5", "4,4");
    project.assertRows("select * from seen order by 1", "1|100", "3|0.5");
    load(0, "columns: {amount: text}", "id,amount", "5,x");
    project.assertRows("select * from seen order by 1", "1|100", "3|0.5", "5|x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          set role @reader; create view mine as select amount from t | drop view mine | the view mine, which belongs to the role @reader
          create policy small on t using (amount < 500) | drop policy small on t | the policy small on table t
          set role @loader; create view bits as select amount & 1 from t | drop view bits | the view bits
          alter table t add column twice bigint generated always as (amount * 2) stored | alter table t drop column twice | twice
          set role @loader; create materialized view m as select amount from t; create index i on m (amount); cluster m using i | drop materialized view m | the materialized view m
          set role @loader; create view v as select amount from t; create function f() returns setof v language sql as $$table v$$ | drop function f | function f()
          """)
  void whatCannotBeRestoredHoldsOnlyTheRowsThatNeedTheWiderType(
      String obstacle, String removal, String named) {
    load(0, "", "id,amount,weight", "1,100,1");
    asAdministrator("set role @reader; create view weights_apart as select id from t");
    asAdministrator(obstacle);
    load(3, "", "id,amount,weight", "2,10.50,2", "3,30,0.5");
    project.assertRows("select id, amount, weight from t order by 1", "1|100|1", "3|30|0.5");
    assertThat(project.rows("select reason from pannier.queue"))
        .singleElement()
        .asString()
        .contains("column amount", withRoles(named));
    asAdministrator(removal);
    project.expect(0, "queue", "retry");
    project.assertRows("select sum(amount) from t", "140.5");
  }

  @Test
  void aViewOfADerivedOrEmptyColumnHoldsTheRowsThatWouldChangeIt() {
    String target = "derive: {twice: amount * 2}";
    load(0, target, "id,amount,later", "1,100,");
    asAdministrator("set role @reader; create view mine as select twice, later from t");
    load(3, target, "id,amount,later", "2,0.5,", "3,3,7", "4,4,");
    project.assertRows("select id from t order by 1", "1", "4");
    project.expect(0, "rebuild", "t");
    project.assertRows("select id from t order by 1", "1", "4");
    project.fileRoute(
        "t",
        "primary_key: id\nextract: delta\ntargets: {t: {columns: {later: date}, " + target + "}}");
    assertThat(project.expect(1, "run")).contains("later cannot change", "the view mine");
  }
}
