package dev.pannier.source.file;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes `a` and `b` each read their own array of the same JSON files. */
class SharedFolderTest {
  private static final String WAREHOUSE = "data/warehouse.duckdb";

  @TempDir Path home;
  private TestProject project;
  private TestFolder folder;

  @BeforeEach
  void createProject() throws IOException {
    project = new TestProject(home, TestWarehouse.DUCKDB);
    folder = new TestFolder(home.resolve("inbox"));
    route("a", "dir: inbox");
    route("b", "dir: ./inbox");
  }

  private void route(String name, String options) {
    project.route(
        name,
        "source: {file: {%s, settle: 0s, data_selector: %s}}%nprimary_key: id"
            .formatted(options, name));
  }

  private static String both(String value) {
    return "{\"a\": [{\"id\": 1, \"v\": \"%s\"}], \"b\": [{\"id\": 1, \"v\": \"%1$s\"}]}"
        .formatted(value);
  }

  private void assertVersions(String ofA, String ofB) {
    String versions = "(select string_agg(_record ->> 'v', '' order by _seq) from psa.%s) as %1$s";
    project.assertRows(
        "select " + versions.formatted("a") + ", " + versions.formatted("b"), ofA + "|" + ofB);
  }

  @Test
  void routesSideBySideTakeEachFileOnce() throws IOException {
    project = new TestProject(home, TestWarehouse.POSTGRES);
    project.configure(Serving.SERVER);
    for (int file = 1; file <= 6; file++) {
      folder.put(file + ".json", both("" + file));
    }
    try (Serving serve = new Serving(project)) {
      until(() -> assertThat(home.resolve("inbox").toFile().list()).containsExactly("archive"));
    }
    assertThat(folder.files()).hasSize(6);
    assertVersions("123456", "123456");
    project.assertRows("select count(distinct archived_as) from pannier.files", "6");
  }

  @Test
  void aRouteThatLacksTheOthersVariablesKeepsTheFileForIt() throws IOException {
    route("b", "dir: '${B_DIR}', include: '${B_FILES}'");
    folder.put("1.json", both("x"));
    assertThat(project.expect(0, "run", "a")).contains("stays in its folder for b");

    project.environment().put("B_DIR", "inbox");
    project.environment().put("B_FILES", "*.json");
    project.run();
    assertVersions("x", "x");
    assertThat(folder.files()).containsExactly("archive/T/1.json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dir: "${DIR}", data_selector: b                           | 1.json
          dir: "${DIR}"                                             | archive/T/1.json
          dir: "s3://${BUCKET}", data_selector: b                   | archive/T/1.json
          dir: "${DIR}", user: me, password: pw-9, data_selector: b | archive/T/1.json
          """)
  void aRouteOfWholeFilesKeepsOneIfTheOthersFolderCanBeItsOwn(String options, String place)
      throws IOException {
    project.route("a", "source: {file: {dir: inbox, settle: 0s}}");
    project.route("b", "source: {file: {" + options + "}}");
    folder.put("1.json", "[{\"id\": 1}]");
    project.expect(0, "run", "a");
    assertThat(folder.files()).containsExactly(place);
  }

  @Test
  void aFileThatIsOverwrittenWhileItWaitsIsMissedAloud() throws IOException {
    folder.put("1.json", both("x"));
    project.expect(0, "run", "a");
    folder.put("1.json", both("y"));
    project.expect(0, "run", "a");
    assertThat(project.expect(3, "run", "b")).contains("1.json was overwritten");

    folder.put("1.json", both("z"));
    project.expect(0, "run", "a");
    folder.put("1.json", both("z") + "\n");
    project.run();
    assertVersions("xyz", "yz");
  }

  @Test
  void erasingLeavesTheOtherRouteItsDeadLetter() throws IOException {
    folder.put("1.json", "{\"a\": [{\"id\": 1}], \"b\": 5}");
    project.expect(1, "run");
    assertThat(project.expect(0, "erase", "a", "--key", "1", "--files", "--yes"))
        .containsSubsequence("Other routes still need", "failed/@b/1.json");
    assertThat(folder.files()).containsExactly("failed/@b/1.json", "failed/@b/1.json.error.txt");
  }

  @Test
  void eitherRouteArchivesWhatWasLeftBehindAndThenClearsTheMarker() throws IOException {
    route("a", "dir: inbox, include: '*.json', done_file: _SUCCESS");
    route("b", "dir: inbox, include: '*.json'");
    folder.put("1.json", both("x"));
    folder.put("_SUCCESS", "");
    Path obstacle = Files.createFile(home.resolve("inbox/archive"));
    assertThat(project.expect(1, "run")).contains("cannot be archived");
    Files.delete(obstacle);

    project.expect(0, "run", "b");

    assertThat(folder.files()).containsExactly("archive/T/1.json");
    project.assertRows("select count(*) from pannier.files", "2");
  }

  @Test
  void aFileThatIsRemovedFromOneRoutesCareIsArchivedByTheOther() throws IOException {
    folder.put("1.json", both("x"));
    project.expect(0, "run", "a");
    Files.delete(home.resolve("routes/b.yaml"));
    project.run();
    assertThat(folder.files()).containsExactly("archive/T/1.json");
    project.assertRows("select count(*) from pannier.files", "1");
  }

  @Test
  void aFileThatComesAgainForOneRouteOverwritesNothingInTheOther() throws IOException {
    folder.put("1.json", "{\"a\": 5, \"b\": [{\"id\": 1, \"v\": \"x\"}]}");
    folder.put("2.json", both("y"));
    project.expect(1, "run");

    folder.put(
        "1.json", "{\"a\": [{\"id\": 2, \"v\": \"z\"}], \"b\": [{\"id\": 1, \"v\": \"x\"}]}");
    project.call("run");

    assertVersions("yz", "xy");
  }

  @Test
  void aFileThatAllFailOnIsKeptForEachAndNotArchived() throws IOException {
    folder.put("1.json", "{");
    project.expect(1, "run");
    project.run();
    assertThat(folder.files())
        .filteredOn(name -> !name.endsWith(".txt"))
        .containsExactly("failed/@a/1.json", "failed/@b/1.json");
  }

  @Test
  void anUndoLeavesTheFileToTheOtherRoute() throws IOException {
    folder.put("1.json", both("x"));
    folder.put("2.json", both("y"));
    project.expect(0, "run", "a");
    project.expect(0, "undo", "a", "--file", "2.json", "--yes");
    project.run();
    assertVersions("x", "xy");

    project.expect(0, "undo", "b", "--file", "2.json", "--yes");
    project.run();
    assertThat(folder.files())
        .containsExactly("archive/T/1.json", "undone/2.json", "undone/@a/2.json");
  }

  @Test
  void erasingNamesAFileThatTheOtherRouteStillNeedsAndLeavesIt() throws IOException {
    folder.put("1.json", both("x"));
    project.expect(0, "run", "a");
    assertThat(project.expect(0, "erase", "a", "--key", "1", "--files", "--yes"))
        .contains("Other routes still need", "inbox/1.json");
    assertThat(folder.files()).containsExactly("1.json");
  }

  @Test
  void aRestoredWarehouseReplaysForEachRouteWhatItLacks() throws IOException {
    folder.put("1.json", both("x"));
    project.expect(0, "run", "a");
    byte[] backup = Files.readAllBytes(home.resolve(WAREHOUSE));
    folder.put("2.json", both("y"));
    project.run();
    project.write(WAREHOUSE, backup);

    project.expect(0, "run", "a", "--replay");
    assertThat(project.expect(1, "run", "b")).contains("2 archived files");
    project.expect(0, "run", "--replay");

    assertVersions("xy", "xy");
    project.assertRows("select count(*) from pannier.taken_files", "0");
  }

  @Test
  void aRouteThatJoinsLaterBeginsWithTheNextFile() throws IOException {
    Files.delete(home.resolve("routes/b.yaml"));
    folder.put("1.json", both("x"));
    project.run();
    route("b", "dir: inbox");
    folder.put("2.json", both("y"));
    project.run();
    assertVersions("xy", "y");
  }

  @Test
  void aFileThatHasGrownBadlyInTheArchiveFailsOnceForEach() throws IOException {
    route("a", "dir: inbox, archive: rename");
    route("b", "dir: inbox, archive: rename");
    folder.put("1.json", both("x"));
    project.run();
    Files.writeString(home.resolve("inbox/1.json.imported"), "{", StandardOpenOption.APPEND);
    project.expect(1, "run");
    project.run();
    project.assertRows("select route from pannier.queue order by 1", "a", "b");
  }
}
