package dev.pannier.source.file;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Engine;
import dev.pannier.config.Project;
import dev.pannier.record.Progress;
import dev.pannier.source.Arrivals;
import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of drop folder does alike. */
abstract class FolderContract {
  @TempDir Path home;
  TestProject project;
  TestFolder folder;

  /** Starts what the folder needs, and returns it. */
  abstract TestFolder openFolder() throws IOException;

  /** The source's options that reach the folder. */
  abstract String access();

  /** Keeps any file from reaching the archive, until what this returns is closed. */
  abstract AutoCloseable holdArchiving() throws IOException;

  /** Whether a run has come as far as that. */
  abstract boolean isArchivingHeld();

  @BeforeEach
  final void createProject() throws IOException {
    project = new TestProject(home.resolve("project"), TestWarehouse.DUCKDB);
    folder = openFolder();
  }

  final void route(String options, String rest) {
    route("t", options, rest);
  }

  final void route(String name, String options, String rest) {
    String settle = options.contains("settle") ? "" : ", settle: 0s";
    project.route(
        name,
        "source: {file: {%s%s%s}}%n%s"
            .formatted(access(), settle, options.isEmpty() ? "" : ", " + options, rest));
  }

  @Test
  void filesLoadOldestFirstAndLeaveForTheArchiveOrFailed() throws Exception {
    String odd = "z ${body} {{x}} *?[a]+%20\\ü.csv";
    route("", "primary_key: id");
    folder.put(odd, "id,v\n1,old\n");
    folder.letTimePass();
    folder.put("a.csv", "id,v\n1,new\n");
    folder.put("b.csv", "id,v\n2,\"open");
    folder.put("c.csv.part", "id,v\n3,half\n");
    assertThat(project.expect(0, "check")).contains("3 files");
    assertThat(project.expect(0, "preview", "t")).contains("old");

    assertThat(project.expect(1, "run")).contains("b.csv");

    project.assertRows("select _record ->> 'v' from psa.t order by _seq", "old", "new");
    assertThat(folder.files())
        .containsExactly(
            "archive/T/a.csv",
            "archive/T/" + odd,
            "c.csv.part",
            "failed/b.csv",
            "failed/b.csv.error.txt");
    assertThat(folder.path().resolve("failed/b.csv.error.txt")).content().contains("quote");

    folder.put("failed/b.csv", "id,v\n2,mended\n");
    project.expect(0, "queue", "retry", "t");
    project.assertRows("select v from t order by id", "new", "mended");
    assertThat(folder.files()).contains("archive/T/b.csv").noneMatch(name -> name.contains("fail"));
  }

  @Test
  void aFileIsReadOnlyOnceItHasSettledWhateverItsTime() throws Exception {
    route("settle: 10m", "");
    folder.put("a.csv", "id\n7\n");
    Files.setLastModifiedTime(folder.path().resolve("a.csv"), FileTime.fromMillis(86_400_000));
    try (Engine engine = new Engine(Project.read(project.folder(), Map.of()), Progress.SILENT);
        Arrivals watch = engine.source(engine.project().route("t")).watch(() -> {})) {
      assertThat(watch.waiting()).isEmpty();
    }

    route("settle: 200ms", "");
    project.run();
    project.assertRows("select id from t", "7");
  }

  @Test
  void subfoldersAreReadByTheirDatesOnceTheirMarkersAreThere() throws Exception {
    route("include: '**/*.csv', as_of: yyyy/MM/dd, done_file: _SUCCESS", "primary_key: id");
    folder.put("2026/01/02/a.csv", "id,v\n1,second\n");
    folder.put("2026/01/01/a.csv", "id,v\n1,first\n");
    folder.put("2026/01/03/a.csv", "id,v\n1,third\n");
    folder.put("2026/01/01/_SUCCESS", "");
    folder.put("2026/01/02/_SUCCESS", "");

    project.run();

    project.assertRows("select _record ->> 'v' from psa.t order by _seq", "first", "second");
    assertThat(folder.files())
        .containsExactly(
            "2026/01/03/a.csv", "archive/T/2026/01/01/a.csv", "archive/T/2026/01/02/a.csv");

    project.configure("retention: {archive: 0s}");
    assertThat(project.expect(0, "prune")).contains("2");
    assertThat(folder.files()).containsExactly("2026/01/03/a.csv");
  }

  @Test
  void aKillBetweenCommitAndArchiveCountsNothingTwice() throws Exception {
    route("include: '*.csv'", "");
    folder.put("a.csv", "item\ntea\n");
    try (AutoCloseable held = holdArchiving();
        PannierProcess run = new PannierProcess(project, "run")) {
      until(() -> assertThat(isArchivingHeld() || run.log().contains("be archived")).isTrue());
      run.kill();
    }
    project.assertRows("select count(*) from psa.t", "1");
    assertThat(folder.files()).contains("a.csv");

    project.run();

    project.assertRows("select item from t", "tea");
    assertThat(folder.files()).contains("archive/T/a.csv").doesNotContain("a.csv");
  }

  @Test
  void aListingGoesOnPastAThousandFiles() throws Exception {
    route("include: '**/*.csv', order: name", "");
    folder.put("m.pdf", "");
    TestFolder.multiply(folder.path().resolve("m.pdf"), 1000);
    folder.put("a/first.csv", "id\n1\n");
    folder.put("n.csv", "id\n2\n");
    folder.put("z/last.csv", "id\n3\n");

    project.run();

    project.assertRows("select _record ->> 'id' from psa.t order by _seq", "1", "2", "3");
  }

  @Test
  void archivedFilesAreReplayedUndoneAndErased() throws Exception {
    route("archive: rename", "primary_key: id");
    folder.put("z.csv", "id,v\n1,a\n2,a\n");
    folder.letTimePass();
    folder.put("b.csv", "id,v\n1,b\n");
    folder.put("c.csv", "id,v\n1,b\n3,c\n");
    project.run();
    assertThat(folder.files())
        .containsExactly("b.csv.imported", "c.csv.imported", "z.csv.imported");

    Files.delete(project.folder().resolve("data/warehouse.duckdb"));
    assertThat(project.expect(1, "run")).contains("3 archived files");
    project.expect(0, "run", "--replay");
    // Only the archived c.csv can tell that it held b too.
    project.expect(0, "undo", "t", "--file", "b.csv", "--yes");
    project.assertRows("select v from t order by id", "b", "a", "c");

    assertThat(project.expect(0, "erase", "t", "--key", "2", "--files", "--yes"))
        .contains("z.csv.imported");
    assertThat(folder.files()).containsExactly("c.csv.imported", "undone/b.csv");
  }

  @Test
  void aSharedFileIsArchivedOnceAllHaveTakenItAndOneThatFailsHasItsOwnCopy() throws Exception {
    route("a", "data_selector: a", "");
    route("b", "data_selector: slip", "");
    folder.put("both.json", "{\"a\": [{\"id\": 1}], \"b\": [{\"id\": 2}]}");

    project.expect(1, "run", "b");
    assertThat(folder.files())
        .containsExactly("both.json", "failed/@b/both.json", "failed/@b/both.json.error.txt");
    project.run();
    project.assertRows("select route from pannier.queue", "b");

    route("b", "data_selector: b", "");
    project.expect(0, "queue", "retry", "b");
    project.assertRows("select id from a union all select id from b order by 1", "1", "2");
    assertThat(folder.files()).containsExactly("archive/T/both.json");
  }

  @Test
  void withoutAnArchiveEachFileLoadsOnceAndAgainWhenItChanges() throws Exception {
    route("archive: none, done_file: .done", "");
    folder.put("a.csv", "id\n1\n");
    folder.put("bad.csv", "id\n\"open");
    folder.put("a.done", "");
    folder.put("bad.done", "");
    project.expect(1, "run");
    project.run();
    project.assertRows("select count(*) from pannier.queue", "1");

    folder.put("bad.csv", "id\n2\n");
    folder.put("bad.done", "");
    project.run();

    project.assertRows("select id from t order by 1", "1", "2");
    project.assertRows("select count(*) from pannier.queue", "0");
    assertThat(folder.files()).containsExactly("a.csv", "a.done", "bad.csv", "bad.done");
  }
}
