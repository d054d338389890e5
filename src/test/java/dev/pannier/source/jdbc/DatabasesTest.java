package dev.pannier.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Spelling;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabasesTest {
  private TestProject project;
  private String url;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
  }

  private void postgres(String script) throws SQLException {
    url = Postgres.newDatabase() + "?user=postgres";
    project.configure("connections: {erp: {url: '" + url + "'}}");
    execute(script);
  }

  private void duckDb(String script) throws SQLException {
    url = "jdbc:duckdb:" + project.folder().resolve("erp.duckdb");
    project.configure("connections: {erp: {url: 'jdbc:duckdb:erp.duckdb'}}");
    execute(script);
  }

  private void execute(String script) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  @Test
  void postgresValuesAndTypesArriveExactly() throws SQLException {
    postgres(
        """
        create table "Odd Things" (id int, code text, exact numeric(30,10), free numeric, cash money, ratio real,
          flag boolean, bits bit(3), day date, clock time, local timestamp, instant timestamptz,
          doc jsonb, list int[], bytes bytea, uid uuid, unused date);
        insert into "Odd Things" values (1, '2025-01-01', 12345678901234567890.0123456789, 1.5, -92233720368547758.07, 0.1,
          true, '101', '1500-02-28', '10:00:00.123456', '2025-07-01 02:30:00.000001', '2025-10-26 01:30+00',
          '{"a": 1.10}', '{1,null}', 'hi', '00000000-0000-0000-0000-000000000001', null), (2, null, null, null, null, null,
          null, null, null, null, null, null, null, null, null, null, null)\
        """);
    project.route(
        "t",
        """
        source: {jdbc: {connection: erp, table: Odd Things, timezone: Europe/Berlin}}
        primary_key: id
        """);
    project.route(
        "twice",
        "source: {jdbc: {connection: erp, query: 'select 1 as a, 2 as a, ''{}''::jsonb ? ''x'' as"
            + " b;'}}");
    project.run();
    project.assertRows(
        "select columns('^[a-z]') from t order by id",
        "1|2025-01-01|12345678901234567890.0123456789|1.5|-92233720368547758.07|0.1|true|101|1500-02-28|10:00:00.123456|2025-07-01T00:30:00.000001Z|2025-10-26T01:30:00Z|{\"a\":1.10}|[1,null]|aGk=|00000000-0000-0000-0000-000000000001|null",
        "2" + "|null".repeat(16));
    project.assertRows(
        "select typeof(code) a, typeof(exact) b, typeof(unused) c from t limit 1",
        "VARCHAR|DECIMAL(30,10)|DATE");
    project.assertRows("select a, a_2, b from twice", "1|2|false");
  }

  @Test
  void anExtractWithoutRowsNamesEveryColumnInOrder() throws SQLException {
    postgres("create table item (id int, free numeric, code text)");
    String source = "source: {jdbc: {connection: erp, table: item}}\nprimary_key: id\n";
    project.route("head", source);
    project.route("line", source + "parent: {route: head, match: {id: id}}");
    project.run();
    assertThat(project.rows("select spelling from pannier.extracts"))
        .map(Spelling::fromJson)
        .hasSize(2)
        .allSatisfy(
            spelling -> {
              assertThat(spelling.fields()).containsExactly("id", "free", "code");
              assertThat(spelling.types())
                  .isEqualTo(Map.of("id", ColumnType.BIGINT, "code", ColumnType.TEXT));
            });
  }

  @Test
  void detailsKeepTheirShapeThroughARunWithoutRows() throws SQLException {
    postgres("create table head as select 1 as id; create table line as select 1 as head, 1 as n");
    project.route("head", "source: {jdbc: {connection: erp, table: head}}\nprimary_key: id");
    project.route(
        "line",
        """
        parent: {route: head, match: {head: id}}
        source: {jdbc: {connection: erp, table: line}}
        primary_key: n
        """);
    project.run();
    project.run();
    execute("alter table line add unit text default 'kg'");
    project.run();
    project.assertRows("select parent_id, unit from line", "1|kg");
    execute("alter table line drop unit; alter table head add changed int default 1");
    assertThat(project.expect(1, "run")).contains("lacks the field 'unit',");
  }

  @Test
  void aTablesKeyAndCursorAreFoundUnderTheirAliases() throws SQLException {
    postgres("create table t as select i as id, i as rev from generate_series(1, 3) i");
    String route =
        """
        source: {jdbc: {connection: erp, table: t}}
        primary_key: id
        incremental: {cursor_field: rev}
        deletes: {keys: auto}
        targets: {t: {strategy: mirror}}
        """;
    project.route("t", route);
    project.run();
    execute(
        "alter table t rename id to nr; alter table t rename rev to change_no;"
            + " update t set nr = 4, change_no = 4 where nr = 1");
    assertThat(project.expect(1, "run")).contains("set aliases");
    project.route("t", route + "aliases: {id: [nr], rev: [change_no]}");
    project.run();
    project.assertRows("select id, rev from t order by id", "2|2", "3|3", "4|4");
  }

  @Test
  void aValueThatNoColumnHoldsIsADeadLetterOrNull() throws SQLException {
    postgres(
        "create table t (id int, amount numeric(5,2), ends timestamptz); insert into t values (1,"
            + " 'NaN', null), (2, 1, 'infinity')");
    project.route("t", "source: {jdbc: {connection: erp, table: t}}\nprimary_key: id");
    project.expect(3, "run");
    project.assertRows("select id, amount from t", "1|null");
    project.assertRows(
        "select record from pannier.queue", "{\"id\":2,\"amount\":1.00,\"ends\":\"infinity\"}");
  }

  @Test
  void aTableAndAQueryGiveDeltasInTheSourcesZone() throws SQLException {
    postgres(
        "create table item (id int, changed_at timestamp); insert into item values (1, '2025-01-01"
            + " 01:00'), (2, '2025-01-01 09:00')");
    String incremental =
        "\nprimary_key: id\nincremental: {cursor_field: changedAt, initial_value: 2025-01-01}\n";
    project.route(
        "whole",
        "source: {jdbc: {connection: erp, table: ITEM, timezone: America/Denver}}"
            + incremental
            + "deletes: {keys: auto}");
    project.route(
        "asked",
        """
        source:
          jdbc:
            connection: erp
            timezone: '-07:00'
            query: |
              select *, ':since ?' as note, '{}'::jsonb ? 'x' as has from item -- it's :until
              where changed_at >= :since - interval '1 second' and changed_at::date <= :until;
        """
            + incremental
            + "deletes: {keys: {jdbc: {query: select id as live from item}}}");
    project.run();
    execute(
        "delete from item where id = 2; insert into item values (3, '2025-01-01 08:57'), (4,"
            + " null)");
    project.run();

    project.assertRows(
        "select id, changed_at from whole order by 1",
        "1|2025-01-01T08:00:00Z",
        "3|2025-01-01T15:57:00Z",
        "4|null");
    project.assertRows("select id, note from asked order by 1", "1|:since ?", "3|:since ?");
    project.assertRows("select received from pannier.runs order by run_id", "2", "2", "1", "2");
  }

  @Test
  void linesFollowTheirHeadersInBatches() throws SQLException {
    postgres(
        """
        create table head as select md5(n::text)::uuid as id, 'it''s' as site, 1 as v from generate_series(1, 600) n;
        create table line as select id as head_id, site, n from head, generate_series(1, 2) n\
        """);
    project.route("head", "source: {jdbc: {connection: erp, table: head}}\nprimary_key: id");
    project.route(
        "line",
        """
        source: {jdbc: {connection: erp, table: line}}
        primary_key: n
        parent: {route: head, match: {head_id: id}}
        """);
    project.route(
        "pair",
        """
        source: {jdbc: {connection: erp, query: 'select * from line; -- all'}}
        parent: {route: head, match: {head_id: id, site: site}}
        """);
    project.run();
    execute(
        "delete from head where id = md5('1')::uuid; update head set v = 2 where id ="
            + " md5('2')::uuid; delete from line where n = 2");
    project.run();
    for (String table : List.of("line", "pair")) {
      project.assertRows("select count(*) from " + table + " where parent_id = head_id", "1197");
    }
  }

  @Test
  void aDuckDbFileIsReadWithItsOwnTypes() throws SQLException {
    duckDb(
        """
        create table item as select 1::utinyint as id, 18446744073709551615::ubigint as big, 0.1::float as ratio,
          time '10:00' as clock, timestamp_ms '2025-01-01 05:00:00.123' as local, timestamptz '2025-10-26 01:30:00+00' as at,
          {'a': [1.50, null], 'd': date '2025-01-02'} as nested, map {'k': 1} as pairs, '{"a": 1}'::json as doc,
          'hi'::blob as bytes, null::int as nothing\
        """);
    project.route(
        "t",
        """
        source: {jdbc: {connection: erp, table: item, timezone: '+05:30'}}
        primary_key: id
        incremental: {cursor_field: at}
        """);
    project.route(
        "q",
        """
        source: {jdbc: {connection: erp, query: 'select id, local from item where local >= :since', timezone: '+05:30'}}
        incremental: {cursor_field: local, initial_value: '2024-12-31T23:30:00Z'}
        """);
    project.route(
        "none",
        """
        source: {jdbc: {connection: erp, query: 'select id from item where local >= :since', timezone: '+05:30'}}
        incremental: {initial_value: '2024-12-31T23:31:00Z'}
        """);
    project.run();
    project.run();
    project.assertRows(
        "select columns('^[a-z]') from t",
        "1|18446744073709551615|0.1|10:00:00|2024-12-31T23:30:00.123Z|2025-10-26T01:30:00Z|{\"a\":[1.50,null],\"d\":\"2025-01-02\"}|{\"k\":1}|{\"a\":1}|aGk=|null");
    project.assertRows(
        "select (select count(*) from q) a, (select count(*) from psa.none) b", "1|0");
  }

  @Test
  void aCursorInATextColumnLosesNothing() throws SQLException {
    duckDb("create table item as select 1 as id, '2025-01-01 05:00:00' as changed, '9' as version");
    String source = "source: {jdbc: {connection: erp, table: item}}\nprimary_key: id\n";
    project.route("times", source + "incremental: {cursor_field: changed}");
    project.route("numbers", source + "incremental: {cursor_field: version}");
    project.run();
    execute("insert into item values (2, '2025-01-01 06:00:00', '10')");
    assertThat(project.expect(1, "run")).contains("'version' is text");
    project.assertRows("select id from times order by 1", "1", "2");
  }

  @Test
  void aQueryThatFailsHalfwayStoresNothingAndQuotesNoValue() throws SQLException {
    duckDb(
        "create table item as select n, case when n = 199999 then 's3cret' else '1' end as v from"
            + " range(200000) r(n)");
    project.route(
        "t", "source: {jdbc: {connection: erp, query: 'select n, v::int as v from item'}}");
    assertThat(project.expect(1, "run")).contains("Conversion").doesNotContain("s3cret");
    project.assertRows("select count(*) from psa.t", "0");
  }

  @Test
  void anExtractThatIsRefusedHalfwayEndsItsReading() throws SQLException {
    postgres("select 1");
    String endless = "query: 'select %s'}}\nexpect: {max_rows: 5000, on_miss: fail}";
    project.route(
        "remote",
        "source: {jdbc: {connection: erp, "
            + endless.formatted("generate_series(1, 1000000000) as n"));
    project.route("local", "source: {jdbc: {" + endless.formatted("n from range(1000000000) r(n)"));
    project.route("next", "source: {jdbc: {query: select 1 as n}}");

    assertThat(project.expect(1, "run")).contains("max_rows").doesNotContain("stopped while");
    project.assertRows(
        "select route, status from pannier.runs order by 1",
        "local|failed",
        "next|ok",
        "remote|failed");
  }

  @Test
  void theWarehouseIsReadButNeverChanged() {
    project.expect(0, "sql", "create table sale as select 2.50 as amount");
    project.route("total", "source: {jdbc: {query: select sum(amount) as total from sale}}");
    project.route(
        "copy", "source: {jdbc: {url: 'jdbc:duckdb:./data/warehouse.duckdb', table: sale}}");
    project.route("wrong", "source: {jdbc: {query: delete from sale}}");
    project.route("absent", "source: {jdbc: {url: 'jdbc:duckdb:absent.duckdb', table: sale}}");
    project.route("unknown", "source: {jdbc: {url: 'jdbc:nonesuch:x', table: sale}}");
    assertThat(project.expect(1, "run"))
        .contains("gives no rows", "no database file", "lib folder");
    project.assertRows(
        "select total, copy.amount a, sale.amount b from total, copy, sale", "2.5|2.5|2.5");
  }
}
