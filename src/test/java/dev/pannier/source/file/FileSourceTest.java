package dev.pannier.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.TemplateInstances;
import dev.pannier.collect.CollectOptions;
import dev.pannier.collect.Collector;
import dev.pannier.collect.ExtractPlan;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.record.Progress;
import dev.pannier.record.RunReport;
import dev.pannier.source.Arrivals;
import dev.pannier.source.SourceContext;
import dev.pannier.source.file.storage.ListedFile;
import dev.pannier.source.file.storage.LocalStorage;
import dev.pannier.state.FileStore;
import dev.pannier.state.Migrations;
import dev.pannier.state.RouteStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import dev.pannier.warehouse.duckdb.DuckDbWarehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSourceTest extends CamelTestSupport {
  private static final String INBOX = ".in \\ {{box}}?delete=true&x=${y}";

  @TempDir Path project;
  private Path inbox;
  private Warehouse warehouse;
  private Route route;
  private FileSource source;
  private Arrivals watch;
  private Runnable beforeCommit = () -> {};
  private int drops;
  private int runs;

  @BeforeEach
  void open() throws IOException {
    inbox = Files.createDirectory(project.resolve(INBOX));
    warehouse = new DuckDbWarehouse(project.resolve("warehouse.duckdb"), Migrations.DUCKDB);
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Test
  void loadsOldestFirstAndArchivesWhatItLoaded() throws IOException {
    route("", "primary_key: id");
    drop("z ${body} {{x}} 名.csv", "id,v\n1,old\n");
    drop("a.json", "[{\"id\": 1, \"v\": \"new\"}]");
    List<String> ignored = List.of(".hidden.csv", "b.csv.part", "c.TMP", "~$d.xlsx");
    for (String name : ignored) {
      drop(name, "id\n9\n");
    }

    assertThat(collect().errors()).isEmpty();

    assertThat(column("select _record ->> 'v' from psa.t order by _seq"))
        .containsExactly("old", "new");
    assertThat(names(inbox.resolve("archive"))).containsExactly("a.json", "z ${body} {{x}} 名.csv");
    assertThat(names(inbox)).hasSize(6).containsAll(ignored);
  }

  @Test
  void aBrokenFileAddsNothingAndStopsNoOther() throws IOException {
    route("", "primary_key: id");
    drop(
        "1.csv",
        "id\n" + IntStream.range(10, 3000).mapToObj(id -> id + "\n").collect(joining()) + "\"open");
    drop("2.csv", "id\n2\n");
    assertThat(collect().errors()).singleElement().asString().startsWith("1.csv:2992: ");
    drop("1.csv", "");
    collect();

    assertThat(column("select _key from psa.t")).containsExactly("2");
    assertThat(inbox.resolve("failed/1.csv.error.txt")).content().contains("quote");
    assertThat(names(inbox.resolve("failed")))
        .containsExactly("1.csv", "1.csv", "1.csv.error.txt", "1.csv.error.txt");
  }

  @Test
  void aFileThatCannotBeArchivedDoesNotCountTwice() throws IOException {
    route("include: '*.csv'", "");
    Path obstacle = Files.createFile(inbox.resolve("archive"));
    drop("SALES.CSV", "item\ntea\n");
    assertThat(collect().errors()).singleElement().asString().contains("cannot be archived");

    Files.delete(obstacle);
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select _record ->> 'item' from psa.t")).containsExactly("tea");

    drop("SALES.CSV", "item\ntea\n");
    collect(new CollectOptions(null, null, true, null, false));
    assertThat(column("select _key from psa.t")).hasSize(2);
    assertThat(names(inbox.resolve("archive"))).containsExactly("SALES.CSV", "SALES.CSV");
  }

  @Test
  void filesStayWhenTheWarehouseIsAtFault() throws IOException {
    route("", "primary_key: id");
    drop("1.csv", "id\n1\n");
    drop("2.csv", "id\n2\n");
    beforeCommit = () -> execute("alter table psa.t rename to away");
    assertThatThrownBy(this::collect).isInstanceOf(WarehouseFailure.class);
    assertThat(inbox.toFile().list()).containsExactlyInAnyOrder("1.csv", "2.csv");

    beforeCommit = () -> {};
    execute("alter table psa.away rename to t");
    collect();
    assertThat(column("select _key from psa.t order by _seq")).containsExactly("1", "2");
  }

  @Test
  void aBugOfOursSetsNoFileAside() throws IOException {
    route("", "primary_key: id");
    drop("1.csv", "id\n1\n");
    beforeCommit =
        () -> {
          throw new IllegalStateException();
        };
    assertThatThrownBy(this::collect).hasMessageContaining("unexpected");
    assertThat(inbox.toFile().list()).containsExactly("1.csv");
  }

  @Test
  void aGuardedFileStaysUntilALaterOneIsGood() throws IOException {
    route("", "primary_key: id\nextract: full");
    drop("1.csv", "id\n1\n");
    drop("2.csv", "id\n");
    assertThat(collect().errors()).singleElement().asString().contains("--allow-deletes");
    assertThat(inbox.resolve("2.csv")).exists();

    drop("3.csv", "id\n1\n2\n");
    collect();
    assertThat(names(inbox.resolve("failed"))).containsExactly("2.csv", "2.csv.error.txt");
    assertThat(column("select name from pannier.files order by 1"))
        .containsExactly("1.csv", "3.csv");
  }

  @Test
  void aFileThatChangesWhileItIsReadIsLeftAndKeepsItsPlace() throws IOException {
    route("order: name", "primary_key: id");
    drop("part_10.csv", "id\n10\n");
    drop("part_1.csv", "id\n1\n");
    drop("part_2.csv", "id\n2\n\"");
    beforeCommit = () -> drop("part_2.csv", "id\n2\n\"3\"\n");
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select _key from psa.t")).containsExactly("1");

    beforeCommit = () -> {};
    collect();
    assertThat(column("select _key from psa.t order by _seq")).containsExactly("1", "2", "3", "10");
  }

  @Test
  void waitsForAFreshFileAndForOneFromAFastClock() throws IOException {
    route("settle: 200ms", "primary_key: id");
    Files.writeString(inbox.resolve("fresh.csv"), "id\n1\n");
    Files.setLastModifiedTime(
        drop("ahead.csv", "id\n2\n"), FileTime.from(Instant.now().plusSeconds(3600)));
    collect();
    assertThat(column("select _key from psa.t order by _seq")).containsExactly("1", "2");
  }

  @Test
  void onlyASettledFileIsReady() throws IOException {
    route("settle: 10m", "");
    Files.writeString(inbox.resolve("fresh.csv"), "id\n1\n");
    drop("copied with its old time.csv", "id\n2\n");
    assertThat(watch.waiting()).isEmpty();
    route("", "");
    assertThat(watch.waiting()).hasSize(2);
  }

  @Test
  void withoutChangeTimesOnlyWatchingSettlesAFile() {
    Duration settle = Duration.ofMinutes(10);
    Instant old = Instant.parse("2020-01-01T00:00:00Z");
    ListedFile file = new ListedFile(inbox.resolve("a.csv"), 5, old, old, null);
    Instant before = Instant.now();
    SettleTracker watching = new SettleTracker(settle, () -> false, List.of());

    Instant settled = watching.settlesAt(file);
    assertThat(settled).isAfterOrEqualTo(before.plus(settle));
    watching.see(List.of(file));
    assertThat(watching.settlesAt(file)).isEqualTo(settled);
    assertThat(
            new SettleTracker(settle, new LocalStorage(inbox)::hasChangeTimes, List.of())
                .settlesAt(file))
        .isEqualTo(old.plus(settle));
    assertThat(inbox).isEmptyDirectory();
  }

  @Test
  void aFileThatWaitsForItsDateStartsOneRun() throws IOException {
    route("as_of: yyyy-MM-dd", "primary_key: id");
    drop("2962-01-02.csv", "id\n1\n");
    assertThat(watch.waiting()).hasSize(1);
    assertThat(collect().warnings()).singleElement().asString().contains("waits");
    assertThat(watch.waiting()).isEmpty();
  }

  @Test
  void aNewWatchSeesAFileGrowInTheArchive() throws IOException {
    route("archive: rename", "primary_key: id");
    drop("a.csv", "id\n1\n");
    collect();
    route("archive: rename", "primary_key: id");
    assertThat(watch.waiting()).isNotEmpty();
    assertThat(watch.stillWaiting()).isFalse();
    assertThat(watch.waiting()).isEmpty();

    Files.writeString(inbox.resolve("a.csv.imported"), "2\n", StandardOpenOption.APPEND);
    assertThat(watch.waiting()).hasSize(1);
    collect();
    assertThat(column("select _key from psa.t order by _seq")).containsExactly("1", "2");
    assertThat(watch.waiting()).isEmpty();
  }

  @Test
  void filesThatWereCommittedButNotArchivedAreNotReadAgain() throws IOException {
    route("include: '*.csv'", "primary_key: id");
    Path obstacle = Files.createFile(inbox.resolve("archive"));
    drop("1.csv", "id,v\n1,a\n");
    drop("2.csv", "id,v\n1,b\n");
    assertThat(collect().errors()).hasSize(2);
    Files.delete(obstacle);
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select _record ->> 'v' from psa.t order by _seq")).containsExactly("a", "b");
  }

  @Test
  void aGuardedFileThatCouldNotBeMovedStaysTheOlder() throws IOException {
    route("include: '*.csv'", "primary_key: id");
    drop("1.csv", "id,v,w\n1,a,x\n");
    drop("2.csv", "id,v\n1,b\n2,b\n");
    drop("3.csv", "id,v,w\n1,c,x\n");
    Path obstacle = Files.createFile(inbox.resolve("failed"));
    assertThat(collect().errors()).anyMatch(error -> error.contains("cannot be moved"));
    Files.delete(obstacle);
    assertThat(collect(new CollectOptions(null, null, false, null, true)).errors()).isEmpty();
    assertThat(column("select _key || (_record ->> 'v') from psa.t order by _seq"))
        .containsExactly("1a", "1c", "2b");
    assertThat(column("select reason from pannier.queue")).isEmpty();
  }

  @Test
  void aGzipFileThatIsCutOffInALaterMemberIsRefused() throws IOException {
    route("", "primary_key: id");
    byte[] first = gzip("id\n1\n");
    ByteArrayOutputStream both = new ByteArrayOutputStream();
    both.writeBytes(first);
    both.writeBytes(gzip("2\n"));
    for (int kept : List.of(1, 9, 12)) {
      Files.write(
          inbox.resolve(kept + ".csv.gz"), Arrays.copyOf(both.toByteArray(), first.length + kept));
    }
    Files.write(inbox.resolve("padded.csv.gz"), Arrays.copyOf(both.toByteArray(), 512));
    assertThat(collect().errors()).hasSize(3).allMatch(error -> error.contains("cut off"));
    assertThat(column("select _key from psa.t order by _seq")).containsExactly("1", "2");
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @Test
  void aMarkerReleasesItsFileOnce() throws IOException {
    route("done_file: '{name}.done'", "primary_key: id");
    drop("${x}.csv", "id\n1\n");
    drop("b.csv", "id\n2\n");
    drop("${x}.csv.done", "");
    collect();
    assertThat(inbox.toFile().list()).containsExactlyInAnyOrder("archive", "b.csv");
  }

  @Test
  void aFolderWideMarkerReleasesEveryFile() throws IOException {
    route("done_file: _SUCCESS", "primary_key: id");
    drop("a.csv", "id\n1\n");
    drop("b.csv", "id\n2\n");
    assertThat(collect().count(RunReport.Count.RECEIVED)).isZero();
    drop("_SUCCESS", "");
    assertThat(collect().count(RunReport.Count.RECEIVED)).isEqualTo(2);
    assertThat(inbox.toFile().list()).containsExactly("archive");
  }

  @Test
  void theDateInANameOrdersFilesAndKeepsLateOnesOut() throws IOException {
    route("as_of: yyyyMMdd", "primary_key: id");
    drop("v1_20260103.csv", "id,v\n1,c\n");
    drop("v2-20260101.csv", "id,v\n1,a\n");
    collect();
    drop("20260102.csv", "id,v\n1,b\n");
    drop("undated.csv", "id,v\n1,x\n");
    assertThat(collect().errors()).hasSize(2).allMatch(error -> error.contains("--as-of"));

    drop("20260102.csv", "id,v\n1,b\n");
    collect(new CollectOptions(null, null, false, "2026-01-04", false));
    assertThat(column("select _record ->> 'v' from psa.t order by _seq"))
        .containsExactly("a", "c", "b");
  }

  @Test
  void aLateFileMayReplaceOnlyPartitionsThatNoNewerFileWrote() throws IOException {
    route("as_of: yyyy-MM-dd", "primary_key: id\nextract: partition\npartition_by: shop");
    drop("2026-01-01.csv", "id,shop\n1,a\n");
    drop("2026-01-03.csv", "id,shop\n2,b\n");
    collect();
    drop("a-2026-01-02.csv", "id,shop\n3,a\n");
    drop("b-2026-01-02.csv", "id,shop\n4,b\n");
    assertThat(collect().errors())
        .singleElement()
        .asString()
        .startsWith("b-2026-01-02.csv is dated");
    assertThat(column("select _key from psa.t where not _deleted order by _seq"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void aKeyMayDependOnTheLastRowOfALongFile() throws IOException {
    route("", "primary_key: [day, id]");
    drop("1.csv", "day,id\n2026-04-03,0\n");
    drop(
        "2.csv",
        "day,id\n"
            + IntStream.range(0, 60_000)
                .mapToObj(id -> "03/04/2026," + id + "\n")
                .collect(joining())
            + "13/04/2026,0\n");
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select count(distinct _key)::text from psa.t")).containsExactly("60001");
  }

  @Test
  void aColumnDeclaredAsTextIsNotAmbiguous() throws IOException {
    route("", "drop: [b]\ntargets: {t: {columns: {a: text}}}");
    drop("1.csv", "A,B\n03/04/2026,03/04/2026\n");
    assertThat(collect().errors()).isEmpty();
  }

  @Test
  void pruningCountsFromArchivingAndSparesWhatIsNotArchived() throws IOException {
    route("", "");
    drop("good.csv", "id\n1\n");
    drop("bad.csv", "");
    collect();
    Files.createFile(inbox.resolve("archive/mine.csv"));

    assertThat(prune(Duration.ofMinutes(10))).isZero();
    assertThat(prune(Duration.ZERO)).isOne();
    assertThat(names(inbox)).containsExactly("bad.csv", "bad.csv.error.txt", "mine.csv");
  }

  @Test
  void renamingOverwritesNothing() throws IOException {
    route("archive: rename", "");
    for (String content : List.of("id\n1\n", "id\n2\n")) {
      drop("t.csv", content);
      collect();
    }
    assertThat(names(inbox))
        .hasSize(2)
        .contains("t.csv.imported")
        .allMatch(name -> name.endsWith(".imported"));

    assertThat(prune(Duration.ofMinutes(10))).isZero();
    assertThat(prune(Duration.ZERO)).isEqualTo(2);
  }

  @Test
  void aLinkOutOfTheFolderIsNotFollowed() throws IOException {
    route("", "primary_key: id");
    Path target = Files.move(drop("real.csv", "id\n1\n"), project.resolve("real.csv"));
    Files.createSymbolicLink(inbox.resolve("link.csv"), target);
    assertThat(collect().errors()).singleElement().asString().contains("link");
    assertThat(column("select _key from psa.t")).isEmpty();
    assertThat(target).exists();
  }

  @Test
  void aLinkWithinTheFolderIsFollowed() throws IOException {
    route("", "primary_key: id");
    Files.createSymbolicLink(inbox.resolve("link.csv"), drop(".real", "id\n1\n"));
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select _key from psa.t")).containsExactly("1");
  }

  @Test
  void namesThatAreNotUtf8FailOneByOneAndKeepTheirPlaces() throws IOException {
    route("", "primary_key: id");
    Path first = Path.of(URI.create(inbox.toUri() + "a%E9.csv"));
    Path second = Path.of(URI.create(inbox.toUri() + "b%E8.csv"));
    Files.move(drop("1.csv", "id,v\n1,old\n"), first);
    Files.move(drop("2.csv", "id,v\n2,old\n"), second);
    drop("3.csv", "id,v\n1,new\n");
    assertThat(collect().errors()).hasSize(2).allMatch(error -> error.contains("not UTF-8"));

    Files.move(inbox.resolve("failed").resolve(first.getFileName()), inbox.resolve("1.csv"));
    assertThat(collect().errors()).isEmpty();
    assertThat(column("select _record ->> 'v' from psa.t")).containsExactly("new");
  }

  @Test
  void aNameThatCamelKeepsForItselfBlocksNoOtherFile() throws IOException {
    route("", "primary_key: id");
    drop("a.camelLock", "id\n1\n");
    drop("b.csv", "id\n2\n");
    assertThat(collect().errors()).singleElement().asString().contains("a.camelLock");
    assertThat(inbox.toFile().list()).containsExactlyInAnyOrder("archive", "failed");
  }

  @Test
  void lookingChangesNothing() throws IOException {
    route("", "");
    drop("1.csv", "id\n1\n2\n3\n");
    assertThat(source.check()).startsWith("1 file");
    assertThat(source.sample(2).records())
        .map(record -> record.toObject().toString())
        .containsExactly("{\"id\":\"1\"}", "{\"id\":\"2\"}");
    assertThat(inbox.toFile().list()).containsExactly("1.csv");
  }

  private void route(String fileOptions, String routeOptions) throws IOException {
    Files.writeString(
        Files.createDirectories(project.resolve("routes")).resolve("t.yaml"),
        "source: {file: {dir: '${INBOX}', "
            + (fileOptions.contains("settle") ? "" : "settle: 0s, ")
            + fileOptions
            + "}}\n"
            + routeOptions);
    Project read = Project.read(project, Map.of("INBOX", INBOX));
    route = read.route("t");
    SourceContext shared = new SourceContext(read, warehouse, new TemplateInstances(this::context));
    source = new FileSource(route, shared);
    watch = source.watch(() -> {});
    try (Session session = warehouse.open()) {
      new RouteStore(session, route).prepare();
    }
  }

  /** Delivers a whole file, which is newer than the one before. */
  private Path drop(String name, String content) {
    try {
      Path file = Files.writeString(inbox.resolve(name), content);
      return Files.setLastModifiedTime(
          file, FileTime.from(Instant.now().minusSeconds(3600 - drops++)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int prune(Duration retention) {
    try (DropFolder folder =
        new ProjectFolders(Project.read(project, Map.of("INBOX", INBOX))).open(route)) {
      return folder.pruneArchive(retention, new FileStore(warehouse, "t"));
    }
  }

  private RunReport collect() {
    return collect(CollectOptions.NONE);
  }

  private RunReport collect(CollectOptions options) {
    RunReport report = new RunReport(++runs, "t", Instant.now(), Progress.SILENT);
    Collector.Observer observer =
        new Collector.Observer() {
          @Override
          public void beforeCommit(ExtractPlan plan, long records) {
            beforeCommit.run();
          }

          @Override
          public void afterCommit() {}
        };
    source.collect(
        new Collector(route, warehouse, project.resolve("scratch"), options, report, observer));
    return report;
  }

  private void execute(String sql) {
    try (Session session = warehouse.open()) {
      session.execute(sql);
    }
  }

  private List<String> column(String query) {
    try (Session session = warehouse.open()) {
      return session.list(query, row -> row.text(1));
    }
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file.getFileName().toString())
          .sorted()
          .toList();
    }
  }
}
