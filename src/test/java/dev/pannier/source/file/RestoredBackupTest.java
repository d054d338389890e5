package dev.pannier.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestoredBackupTest {
  @TempDir Path folder;
  private TestProject project;

  private void load(String name, String rows) {
    project.drop("t", name, "id,v\n" + rows + "\n");
    project.run();
  }

  /** The same folder, with a warehouse that has never seen it. */
  private void loseWarehouse(TestWarehouse warehouse) throws IOException {
    PathUtils.deleteDirectory(Files.createDirectories(folder.resolve("data")));
    project = new TestProject(folder, warehouse);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "archive: rename"})
  void failsUntilTheMissingFilesAreReplayed(String options) throws IOException {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.write("config/pannier.yaml", "warehouse: {url: 'jdbc:duckdb:data/w.duckdb'}");
    project.fileRoute(
        "t", options, "primary_key: id\nextract: delta\ntargets: {t: {strategy: scd2}}");
    load("x.csv", "1,a");
    byte[] backup = Files.readAllBytes(folder.resolve("data/w.duckdb"));
    load("x.csv", "1,b");
    load("a.csv", "1,c");
    load("x.csv", "1,a");
    Instant restored = Instant.now();
    project.write("data/w.duckdb", backup);

    project.drop("t", "new.csv", "id,v\n1,d\n");
    assertThat(project.expect(1, "run")).contains("3 archived files", "run t --replay");
    project.assertRows("select v from t", "a");
    project.expect(0, "run", "--replay");
    project.run();
    project.assertRows(
        "select v, _valid_from < " + Sql.literal(restored) + " from t order by _version",
        "a|true",
        "b|true",
        "c|true",
        "a|true",
        "d|false");
    project.expect(2, "run", "--replay", "--as-of", "2026-01-01");
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "'', 2", "archive: rename, 1", "archive: rename, 2"})
  void aFileOfFormat1ThatCameAgainAfterTheBackupIsReplayed(String options, int missing)
      throws IOException {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.write("config/pannier.yaml", "warehouse: {url: 'jdbc:duckdb:data/w.duckdb'}");
    project.fileRoute("t", options, "primary_key: id");
    load("x.csv", "1,a");
    if (missing == 1) {
      load("y.csv", "1,b");
    }
    project.expect(
        0, "sql", "update pannier.files set archived_as = null, bytes = null, arrived_at = null");
    byte[] backup = Files.readAllBytes(folder.resolve("data/w.duckdb"));
    if (missing == 2) {
      load("y.csv", "1,b");
    }
    load("x.csv", "1,a");
    project.write("data/w.duckdb", backup);

    assertThat(project.expect(1, "run")).contains(missing + " archived file");
    project.expect(0, "run", "--replay");
    project.assertRows("select v from t", "a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "archive: rename"})
  void aCopyOfTheFolderMissesNoFile(String options) throws IOException {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", options, "primary_key: id");
    load("x.csv", "1,a");
    load("x.csv", "1,b");
    load("y.csv", "1,c");
    project.expect(
        0, "sql", "update pannier.files set archived_as = null, bytes = null, arrived_at = null");
    Files.move(folder.resolve("inbox"), folder.resolve("original"));
    FileUtils.copyDirectory(
        folder.resolve("original").toFile(), folder.resolve("inbox").toFile(), false);

    project.run();
    project.assertRows("select v from t", "c");
  }

  @ParameterizedTest
  @EnumSource
  void aNewWarehouseReplaysEverythingAndResumesWhereItStopped(TestWarehouse warehouse)
      throws IOException {
    project = new TestProject(folder, warehouse);
    project.fileRoute(
        "t", "as_of: yyyy-MM-dd", "primary_key: id\nextract: full\ntargets: {t: {strategy: scd2}}");
    project.drop("t", "b_2026-01-01.csv", "id,v\n1,a\n");
    project.drop("t", "z_2026-01-02.csv", "id,v\n");
    project.drop("t", "a_2026-01-03.csv", "id,v\n1,b\n");
    project.expect(0, "run", "--allow-deletes");
    String history = "select v, _valid_from, _valid_to from t order by 2";
    List<String> before = project.rows(history);

    loseWarehouse(warehouse);
    assertThat(project.expect(1, "run")).contains("--replay");
    assertThat(project.expect(1, "run", "--replay"))
        .contains("The replay stopped at", "z_2026-01-02.csv");
    assertThat(project.expect(1, "run")).contains("2 archived files");
    project.expect(0, "run", "--replay", "--allow-deletes");
    assertThat(project.rows(history)).hasSize(2).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void filesOfFormat1OrOfAnotherRouteOrForgottenOnesAreNotMissed(TestWarehouse warehouse)
      throws IOException {
    project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id");
    load("1.csv", "1,a");
    project.expect(
        0,
        "sql",
        "update pannier.files set archived_as = null, bytes = null, arrived_at = null; delete from"
            + " pannier.runs");
    load("2.csv", "2,a");
    project.expect(0, "sql", "delete from pannier.files where name = '2.csv'");
    project.run();

    project.fileRoute("t", "include: '[0-9]*'", "primary_key: id");
    project.route(
        "u", "source: {file: {dir: inbox/t, include: 'u*', settle: 0s}}\nprimary_key: id");
    project.drop("t", "u.csv", "id,v\n3,a\n");
    project.run();
    Files.delete(folder.resolve("routes/u.yaml"));
    project.fileRoute("t", "primary_key: id");
    project.run();
    project.expect(0, "retire", "u", "--drop", "--yes");
    project.route(
        "v", "source: {file: {dir: inbox/t, include: 'u*', settle: 0s}}\nprimary_key: id");
    project.fileRoute("t", "include: '[0-9]*'", "primary_key: id");
    project.run();
    project.assertRows("select id from t order by 1", "1", "2");
  }
}
