package dev.pannier.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetentionTest {
  @ParameterizedTest
  @EnumSource
  void deletesOldRunsAndArchivesAndNothingElse(TestWarehouse warehouse, @TempDir Path folder) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id\n1\n");
    project.drop("t", "bad.json", "[{");
    project.expect(1, "run");
    project.drop("t", "2.csv", "id\n2\n");
    project.run();
    assertThat(project.expect(0, "prune")).contains("0 archived files and 0 runs");

    project.configure("retention: {archive: 1ms, runs: 1ms}");
    project.expect(0, "sql", "update pannier.runs set status = 'running' where run_id = 2");
    assertThat(project.expect(0, "prune")).contains("2 archived files and 1 run");
    project.assertRows("select distinct run_id from pannier.steps", "2");
    project.run();
    project.expect(0, "prune");
    project.assertRows("select run_id from pannier.runs union select run_id from pannier.steps");
    project.expect(0, "status");
    project.assertRows(
        "select (select count(*) from psa.t) a, (select count(*) from pannier.files) b", "2|2");
    assertThat(folder.resolve("inbox/t/failed/bad.json")).exists();
  }
}
