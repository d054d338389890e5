package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RenameTest {
  private static final String FACT =
      """
      # Orders wait for their customer.
      after: [cust]  # who comes first
      primary_key: id
      targets:
        fact: {lookups: {sk: {target: 'dim', match: {customer: code}}}}
      """;
  private static final String FACTS = "select id, sk, _run_id from fact order by 1";

  @TempDir Path folder;

  /** One customer has left, so a fact that was loaded again would not find its key. */
  private TestProject shop(TestWarehouse kind) {
    TestProject project = new TestProject(folder, kind);
    project.fileRoute(
        "cust",
        "primary_key: code\n"
            + "extract: full\n"
            + "deletes: {max_shrink: 100%}\n"
            + "targets: {dim: {strategy: mirror, surrogate_key: sk}, log: {strategy: append, check:"
            + " [\"code <> 'C'\"]}}");
    project.fileRoute("orders", FACT);
    project.drop("cust", "1.csv", "code\nA\nB\n");
    project.drop("orders", "1.csv", "id,customer\n1,A\n2,B\n");
    project.run();
    project.drop("cust", "2.csv", "code\nB\nC\n");
    project.expect(3, "run");
    return project;
  }

  private String text(String path) throws IOException {
    return Files.readString(folder.resolve(path));
  }

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void aRouteKeepsItsHistoryAndIsFollowedByThoseThatNameIt(TestWarehouse kind) throws IOException {
    TestProject project = shop(kind);
    List<String> facts = project.rows(FACTS);
    String old = text("routes/cust.yaml");
    assertThat(project.expect(2, "rename", "cust", "orders")).contains("already has");
    assertThat(project.expect(2, "rename", "cost", "x")).contains("no route 'cost'");
    assertThat(project.expect(2, "rename", "cust", "a/b")).contains("cannot name a table");

    project.expect(0, "rename", "cust", "Best-Customers");
    assertThat(text("routes/orders.yaml")).endsWith(FACT.replace("[cust]", "[Best-Customers]"));
    project.drop("cust", "3.csv", "code\nB\nC\nD\n");
    project.run();
    project.assertRows("select code, sk from dim order by 1", "B|2", "C|3", "D|5");
    assertThat(project.rows(FACTS)).isEqualTo(facts);
    project.assertRows("select count(*) from psa.best_customers", "5");
    project.assertRows(
        "select route from pannier.queue union select route from pannier.runs order by 1",
        "Best-Customers",
        "orders");
    project.assertRows(
        "select count(*) from pannier.steps where step = 'rename cust Best-Customers'", "1");
    if (kind == TestWarehouse.POSTGRES) {
      project.assertRows("select indexname from pg_indexes where indexname like 'cust%'");
    }

    // Another machine still has the old files.
    Files.delete(folder.resolve("routes/Best-Customers.yaml"));
    project.write("routes/cust.yaml", old);
    project.fileRoute("orders", FACT);
    assertThat(project.expect(2, "run")).contains("has been renamed Best-Customers");
    project.expect(0, "rename", "cust", "Best-Customers");
    project.expect(0, "rename", "Best-Customers", "cust");
    project.run();
    project.assertRows("select count(*) from psa.cust", "5");
  }

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void aTargetKeepsAllThatItHasAndNoFactLoadsAgain(TestWarehouse kind) throws IOException {
    TestProject project = shop(kind);
    project.expect(
        0,
        "sql",
        "create index mine on log (code); comment on table log is 'mine'; create table taken (a"
            + " int)"
            + (kind == TestWarehouse.POSTGRES
                ? "; grant select on log, log_latest to public"
                : ""));
    List<String> facts = project.rows(FACTS);
    List<String> log = project.rows("select * from log_latest order by _seq");
    assertThat(project.expect(2, "rename", "--target", "dim", "taken")).contains("already has");

    project.expect(0, "rename", "--target", "dim", "dim_customer");
    project.expect(0, "rename", "--target", "log", "audit.trail");
    assertThat(text("routes/orders.yaml")).endsWith(FACT.replace("'dim'", "'dim_customer'"));
    assertThat(project.run()).doesNotContain("loaded again");
    assertThat(project.rows(FACTS)).isEqualTo(facts);
    assertThat(project.rows("select * from audit.trail_latest order by _seq")).isEqualTo(log);
    project.assertRows("select target from pannier.queue", "audit.trail");
    project.assertRows(
        "select table_name from information_schema.tables where table_name in ('dim', 'log',"
            + " 'log_latest')");
    project.assertRows("select tablename from pg_indexes where indexname = 'mine'", "trail");
    project.assertRows(
        kind == TestWarehouse.POSTGRES
            ? "select obj_description('audit.trail'::regclass) where has_table_privilege('public',"
                + " 'audit.trail_latest', 'select')"
            : "select comment from duckdb_tables() where table_name = 'trail'",
        "mine");
    project.drop("orders", "2.csv", "id,customer\n3,C\n");
    project.run();
    project.assertRows("select sk from fact order by id", "1", "2", "3");
  }

  @Test
  void aTableThatIsNamedAfterItsRouteFollowsItUnlessItIsNamed() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.write(
        "routes/a.yaml",
        "\uFEFF{\"source\": {\"file\": {\"dir\": \"inbox/a\", \"settle\": \"0s\"}},"
            + " \"primary_key\": \"id\"}");
    project.drop("a", "1.csv", "id\n1\n");
    project.run();
    project.expect(0, "rename", "a", "b");
    project.assertRows("select id from b", "1");
    project.expect(0, "rename", "--target", "b", "kept");
    project.expect(0, "rename", "b", "B");
    project.drop("a", "2.csv", "id\n2\n");
    project.run();
    project.assertRows("select id, _run_id = 1 from kept order by 1", "1|true", "2|false");
    project.assertRows("select route, target from pannier.load_status", "B|kept");
  }

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void aRenameThatIsCutShortAmongTheFilesStopsRunsAndIsFinished(TestWarehouse kind)
      throws IOException {
    TestProject project = shop(kind);
    List<String> facts = project.rows(FACTS);
    // A folder where a file's next text is to go fails the rename at that file.
    Path obstacle = project.write("routes/.cust.yaml.next/x", "");
    project.expect(1, "rename", "--target", "dim", "people");
    assertThat(project.expect(1, "run")).contains("pannier rename --target dim people");
    assertThat(project.expect(2, "rename", "orders", "sales"))
        .contains("pannier rename --target dim people");
    Path second = Files.move(obstacle.getParent(), folder.resolve("routes/.orders.yaml.next"));
    project.expect(1, "rename", "--target", "dim", "people");
    assertThat(project.expect(2, "run")).contains("no target 'dim'");
    Path aside = Files.move(second, folder.resolve("aside"));
    project.expect(0, "rename", "--target", "dim", "people");

    Files.move(aside, second);
    project.expect(1, "rename", "cust", "clients");
    assertThat(project.expect(2, "run")).contains("pannier rename cust clients");
    Files.move(second, aside);
    project.expect(0, "rename", "cust", "clients");
    project.run();
    assertThat(project.rows(FACTS)).isEqualTo(facts);
    project.assertRows(
        "select table_name from information_schema.tables where table_name in ('dim', 'cust')");
  }

  @Test
  void aFileThatWasRenamedByHandStopsUntilTheWarehouseFollows() throws IOException {
    TestProject project = shop(TestWarehouse.DUCKDB);
    Files.move(folder.resolve("routes/cust.yaml"), folder.resolve("routes/clients.yaml"));
    project.fileRoute("orders", FACT.replace("[cust]", "[clients]"));
    Path waiting = project.drop("cust", "3.csv", "code\nB\nC\nD\n");
    assertThat(project.expect(2, "run")).contains("pannier rename cust clients");
    assertThat(waiting).exists();
    assertThat(project.expect(0, "status")).contains("the route cust");
    project.expect(0, "rename", "cust", "clients");
    project.run();
    project.assertRows("select sk from dim where code = 'D'", "5");
  }

  @Test
  void endpointsFollowAndANameThatIsNotWrittenOutIsRefusedWithItsLine() throws IOException {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.route("in", "source: camel\n");
    String camel =
        """
        # 🚲
        - from: {uri: 'direct:a', steps: [{to: 'pannier:%s'}, {to: 'pannier:in-2'}]}
        """;
    project.write("routes/up.camel.yaml", camel.formatted("in"));
    project.fileRoute("next", "after: ['${FIRST:-in}']");
    assertThat(project.expect(2, "rename", "in", "events")).contains("routes/next.yaml:2");
    project.fileRoute("next", "after: [&first in]");
    assertThat(project.expect(2, "rename", "in", "events")).contains("routes/next.yaml:2");
    project.assertRows("select count(*) from pannier.runs", "0");
    project.fileRoute("next", "after: [in]");
    assertThat(Json.parse(project.call("rename", "in", "events", "--json").out()).get("files"))
        .hasSize(3);
    assertThat(text("routes/up.camel.yaml")).isEqualTo(camel.formatted("events"));
  }

  @Test
  void detailsStayWithTheirRenamedParent() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    String url = Postgres.newDatabase();
    Postgres.execute(url, "create table lines as select 1 as head, 7 as n");
    project.fileRoute("heads", "primary_key: id");
    project.route(
        "lines",
        "source: {jdbc: {url: '"
            + url
            + "', user: postgres, table: lines}}\n"
            + "parent: {route: heads, match: {head: id}}\n"
            + "primary_key: n");
    project.drop("heads", "1.csv", "id\n1\n");
    project.run();
    project.expect(0, "rename", "heads", "invoices");
    project.run();
    project.assertRows("select count(*) from psa.lines", "1");
  }

  @Test
  void serveGoesOnUnderTheNewName() {
    TestProject project = new TestProject(folder, TestWarehouse.POSTGRES);
    project.configure(Serving.SERVER);
    project.fileRoute("a", "primary_key: id");
    try (Serving serving = new Serving(project)) {
      project.drop("a", "1.csv", "id\n1\n");
      Waiting.until(() -> project.assertRows("select id from a", "1"));
      project.drop("a", "2.csv", "id\n2\n");
      project.expect(0, "rename", "a", "b");
      project.drop("a", "3.csv", "id\n3\n");
      Waiting.until(() -> project.assertRows("select id from b order by 1", "1", "2", "3"));
    }
    project.assertRows("select table_name from information_schema.tables where table_name = 'a'");
  }
}
