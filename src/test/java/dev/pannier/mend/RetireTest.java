package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetireTest {
  private static final String TABLES =
      "select table_name from information_schema.tables where table_name in ('old', 'dim', 'log',"
          + " 'log_latest', 'own') and table_schema <> 'pannier_keys' order by 1";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(TestWarehouse.class)
  void aRouteIsForgottenWithItsQueueAndItsTablesGoOnlyIfAsked(TestWarehouse kind)
      throws IOException {
    TestProject project = new TestProject(folder, kind);
    project.fileRoute(
        "old",
        "primary_key: id\n"
            + "targets: {dim: {surrogate_key: sk, check: [id < 3]}, log: {strategy: append}, own:"
            + " {}}");
    project.expect(0, "sql", "create table own (id bigint)");
    project.drop("old", "1.csv", "id\n1\n2\n3\n");
    project.expect(3, "run");
    assertThat(project.expect(2, "queue", "drop")).contains("1 dead letter of old", "--yes");
    assertThat(project.expect(2, "retire", "old", "--yes")).contains("Delete routes/old.yaml");
    Files.delete(folder.resolve("routes/old.yaml"));
    assertThat(project.expect(0, "status")).contains("the route old", "the target dim");
    assertThat(Json.parse(project.call("status", "--json").out()).at("/0/former_targets"))
        .hasSize(3);
    assertThat(project.expect(2, "queue", "retry", "--id", "1")).contains("can only be dropped");
    assertThat(project.expect(2, "retire", "OLD", "--drop", "--yes")).contains("no route 'OLD'");
    assertThat(project.expect(2, "retire", "old")).contains("1 record in its queue", "--yes");
    project.assertRows("select count(*) from pannier.queue", "1");

    project.expect(0, "retire", "old", "--yes");
    project.assertRows(
        "select count(*) from pannier.queue union all select count(*) from pannier.files",
        "0",
        "0");
    project.assertRows(TABLES, "dim", "log", "log_latest", "old", "own");
    assertThat(project.expect(0, "status")).doesNotContain("old", "dim");
    project.fileRoute("old", "primary_key: id");
    assertThat(project.expect(2, "run")).contains("pannier retire old --drop");
    project.expect(0, "retire", "old", "--drop", "--yes");
    project.assertRows(TABLES, "own");

    // A fact may still hold the keys that were given out.
    Files.delete(folder.resolve("routes/old.yaml"));
    project.fileRoute("next", "primary_key: id\ntargets: {dim: {surrogate_key: sk}}");
    project.drop("next", "1.csv", "id\n9\n");
    project.run();
    project.assertRows("select sk from dim", "4");
  }
}
