package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Engine;
import dev.pannier.config.Project;
import dev.pannier.record.Progress;
import dev.pannier.state.FailedFileEntries.FailedFile;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.warehouse.Session;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedFileEntriesTest {
  @Test
  void aFileIsStoredInThisForm(@TempDir Path folder) {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    Instant noon = Instant.parse("2026-03-01T12:00:00Z");
    FailedFile dated = new FailedFile("failed/a.csv", 3, "ab12", noon, noon);
    FailedFile unreadable = new FailedFile("failed/b.csv", 0, null, noon.plusSeconds(1), null);

    try (Engine engine = new Engine(Project.read(project.folder(), Map.of()), Progress.SILENT);
        Session session = engine.warehouse().open()) {
      FailedFileEntries entries = new FailedFileEntries(session, "t");
      entries.put(dated, "a reason", 1);
      entries.put(unreadable, "another", 1);

      assertThat(
              session.list(
                  "select cast(record as text) from pannier.queue order by id", row -> row.text(1)))
          .containsExactly(
              "{\"file\":\"failed/a.csv\",\"bytes\":3,\"sha256\":\"ab12\",\"as_of\":\"2026-03-01T12:00:00Z\"}",
              "{\"file\":\"failed/b.csv\",\"bytes\":0,\"sha256\":null}");
      assertThat(entries.list())
          .map(FailedFileEntries.Held::file)
          .containsExactly(dated, unreadable);
    }
  }
}
