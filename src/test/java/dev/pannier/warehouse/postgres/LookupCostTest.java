package dev.pannier.warehouse.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.testing.Waiting;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lookups read a few rows for each fact, by the server's own count. */
class LookupCostTest {
  private static final int ROWS = 2000;

  private final String url = Postgres.newDatabase();
  private TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.write("config/pannier.yaml", "warehouse: {url: '" + url + "', user: postgres}");
  }

  private void deliver(String route, String name, String header, IntFunction<String> row) {
    project.drop(
        route,
        name,
        IntStream.range(0, ROWS).mapToObj(row).collect(joining("\n", header + "\n", "\n")));
  }

  /** A session hands in its counts as it ends. */
  private void assertFewRowsRead() {
    String others =
        "select 1 from pg_stat_activity where datname = current_database() and application_name ="
            + " 'pannier'";
    Waiting.until(
        () -> {
          try (Connection connection = Postgres.connect(url);
              ResultSet sessions = connection.createStatement().executeQuery(others)) {
            assertThat(sessions.next()).isFalse();
          }
        });
    String read =
        "select sum(seq_tup_read + idx_tup_fetch) from pg_stat_user_tables where schemaname ="
            + " 'public'";
    assertThat(Long.parseLong(project.rows(read).get(0))).isBetween((long) ROWS, 100L * ROWS);
  }

  @Test
  void aCompositeKeyWhoseTextRepeatsAndADoubleAreFoundByIndexAlsoWhenResolvedAgain() {
    project.fileRoute(
        "dim",
        """
        primary_key: [region, id]
        extract: delta
        targets: {dim: {strategy: scd2, surrogate_key: sk}}
        """);
    project.fileRoute(
        "fact",
        """
        primary_key: id
        targets:
          by_key: {lookups: {sk: {target: dim, match: {region: region, id: id}}}}
          by_double: {columns: {ref: double}, lookups: {sk: {target: dim, match: {ref: id}}}}
        """);
    deliver("dim", "1.csv", "region,id,v", id -> "north," + id + ",a");
    deliver("fact", "1.csv", "region,id,ref", id -> "north," + id + "," + id);
    project.run();
    deliver("dim", "2.csv", "region,id,v", id -> "north," + id + ",b");
    project.run();
    assertFewRowsRead();
    project.assertRows(
        "select count(*) from dim d join by_key k using (sk) join by_double b using (sk) where k.id"
            + " = d.id and b.id = d.id",
        String.valueOf(ROWS));
  }

  @Test
  void oneOfAKeysManyVersionsIsFoundWithoutReadingTheOthers() {
    project.fileRoute(
        "rate",
        """
        primary_key: currency
        extract: delta
        targets: {rate: {strategy: scd2, surrogate_key: sk}}
        """);
    project.drop("rate", "1.csv", "currency,sign\neuro,E\n");
    project.run();
    Postgres.execute(
        url,
        """
        insert into rate (sk, currency, sign, _key, _version, _valid_from)
        select -days, currency, sign, _key, -days, timestamptz '2020-01-01Z' - days * interval '1 day' from rate, generate_series(1, 1000) days;
        analyze rate
        """);
    project.fileRoute(
        "fact",
        """
        primary_key: id
        targets:
          fact:
            lookups:
              sk: {target: rate, match: {currency: currency}, at: day}
              by_sign: {target: rate, match: {sign: sign}, at: day}
        """);
    deliver(
        "fact",
        "1.csv",
        "id,currency,sign,day",
        id -> id + ",euro,E," + LocalDate.of(2019, 12, 31).minusDays(id));
    project.run();
    assertFewRowsRead();
    project.assertRows(
        "select count(*) from fact where sk = -least(id + 1, 1000) and by_sign = sk",
        String.valueOf(ROWS));
  }

  @Test
  void aDoubleIsFoundByItsTextThroughItsIndexAndNoTextMakesThatFail() {
    project.fileRoute(
        "dim", "primary_key: id\ntargets: {dim: {surrogate_key: sk, columns: {size: double}}}");
    project.fileRoute(
        "fact",
        """
        primary_key: id
        targets: {fact: {columns: {size: text}, lookups: {sk: {target: dim, match: {size: size}, missing: allow}}}}
        """);
    List<String> sizes = List.of("0", "-1.5e+300", "1e-300", "0.1");
    List<String> others = List.of("1e+999", "1e-999", "large", "7.50");
    IntFunction<String> size = id -> id < 4 ? sizes.get(id) : id + ".5";
    deliver("dim", "1.csv", "id,size", id -> id + "," + size.apply(id));
    deliver(
        "fact",
        "1.csv",
        "id,size",
        id -> id + "," + (id / 4 == 1 ? others.get(id - 4) : size.apply(id)));
    project.run();
    assertFewRowsRead();
    project.assertRows(
        "select f.id, f.sk from fact f left join dim d using (sk) where d.id is distinct from f.id"
            + " order by 1",
        "4|null",
        "5|null",
        "6|null",
        "7|null");
  }

  @Test
  void aParentsTextKeyIsInNoHashIndexOfItsElements() {
    project.fileRoute("orders", "primary_key: id\ntargets: {lines: {unnest: lines}}");
    project.drop("orders", "1.jsonl", "{\"id\": \"A\", \"lines\": [{\"n\": 1}, {\"n\": 2}]}\n");
    project.run();
    project.assertRows(
        "select split_part(indexdef, 'USING ', 2) from pg_indexes where indexname ="
            + " 'lines__by__parent_id'",
        "spgist (parent_id)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"text | spgist (email)", "character(12) | btree (\"left\"((email)::text, 100))"})
  void aMatchedTextThatRowsShareIsInNoHashIndex(String type, String index) {
    if (!type.equals("text")) {
      Postgres.execute(url, "create table dim (id bigint, email " + type + ")");
    }
    project.fileRoute("dim", "primary_key: id\ntargets: {dim: {surrogate_key: sk}}");
    project.fileRoute(
        "fact",
        "primary_key: id\ntargets: {fact: {lookups: {sk: {target: dim, match: {email: email}}}}}");
    deliver("dim", "1.csv", "id,email", id -> id + "," + (id % 2 == 0 ? "unknown" : "to" + id));
    deliver("fact", "1.csv", "id,email", id -> id + ",to" + (id | 1));
    project.run();

    assertFewRowsRead();
    project.assertRows(
        "select count(*) from fact f join dim d using (sk) where d.id = f.id | 1", "2000");
    project.assertRows(
        "select split_part(indexdef, 'USING ', 2) from pg_indexes where indexname ="
            + " 'dim__by__email'",
        index);
  }

  @Test
  void thePlannerIsToldOfALongQueue() {
    project.fileRoute("fact", "primary_key: id\ntargets: {fact: {require: id < 0}}");
    deliver("fact", "1.csv", "id", String::valueOf);
    project.run();
    project.assertRows(
        "select cast(most_common_vals as text) from pg_stats where tablename = 'held' and attname ="
            + " 'target'",
        "{fact}");
  }

  @Test
  void anIndexedReferenceMayTakeItsTypeLater() {
    project.fileRoute("dim", "primary_key: id\ntargets: {dim: {surrogate_key: sk}}");
    project.fileRoute(
        "fact",
        """
        primary_key: id
        extract: delta
        targets: {fact: {lookups: {sk: {target: dim, match: {order: day}}}}}
        """);
    project.drop("dim", "1.csv", "id,day\n7,2024-02-29\n");
    project.drop("fact", "1.csv", "id,order\n1,\n");
    project.run();
    project.drop("fact", "2.csv", "id,order\n2,2024-02-29\n");
    project.run();
    project.assertRows("select id, sk from fact order by 1", "1|null", "2|1");
    project.assertRows(
        "select split_part(indexdef, 'USING ', 2) from pg_indexes where indexname ="
            + " 'fact__by__order'",
        "btree (\"order\")");
  }
}
