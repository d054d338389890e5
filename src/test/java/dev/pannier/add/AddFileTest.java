package dev.pannier.add;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.format.Zips;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.SftpServer;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Sheet;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class AddFileTest {
  @TempDir Path folder;
  private TestProject project;

  @BeforeEach
  void createEmptyFolder() throws IOException {
    project = new TestProject(folder.resolve("project"), TestWarehouse.DUCKDB);
    PathUtils.deleteDirectory(project.folder().resolve("config"));
  }

  private String add(int exit, String path) {
    return project.expect(exit, "add", path, "--set", "settle=0s");
  }

  @Test
  void aDownloadIsLoadedWhereItLiesWithoutItsNeighbours() {
    Path file =
        project.write("../${HOME} #1/Orders [EU]_2026-01-05.csv", "Order ID,total\n1,5\n2,6\n");
    Path neighbour = project.write("../${HOME} #1/Orders E_2026-01-05.csv", "Order ID,tax\n3,7\n");

    String said =
        project.expect(0, "add", file.toString(), "--name", "orders", "--set", "settle=0s");
    assertThat(said).contains("primary_key: \"Order ID\"", "as_of: yyyy-MM-dd", "TO DECIDE");
    assertThat(project.folder().resolve("data")).doesNotExist();
    assertThat(project.folder().resolve(".gitignore")).content().contains(".env");
    project.write("../${HOME} #1/Orders [EU]_2026-01-06.csv", "Order ID,total\n2,8\n");
    project.run();

    project.assertRows("select order_id, total from orders order by 1", "1|5", "2|8");
    assertThat(List.of(file, neighbour)).allMatch(Files::exists);
    assertThat(project.expect(2, "add", neighbour.toString(), "--name", "Orders"))
        .contains("already");
  }

  @Test
  void theNextDeliveryIsTakenWhateverItsDate() {
    List<List<String>> deliveries =
        List.of(
            List.of("drop/monday.csv", "drop/tuesday.csv"),
            List.of("Downloads/a_12-28-2026.csv", "Downloads/a_1-4-2027.csv"),
            List.of("Downloads/b March 2026.csv", "Downloads/b April 2026.csv"),
            List.of("Downloads/c.csv", "Downloads/c (1).csv"),
            List.of("Downloads/d1_20260302_77.csv", "Downloads/d1_20260309_104.csv"));
    project.write("Downloads/d2_20260302_77.csv", "id\n3\n");
    for (List<String> files : deliveries) {
      project.write(files.get(0), "id\n1\n");
      project.expect(
          0, "add", files.get(0), "--name", "t" + deliveries.indexOf(files), "--set", "settle=0s");
      project.write(files.get(1), "id\n2\n");
    }
    project.run();

    for (int table = 0; table < deliveries.size(); table++) {
      project.assertRows("select id from t" + table + " order by 1", "1", "2");
    }
  }

  @Test
  void aFileBringsItsFolderUnlessThatHasOtherTables() throws IOException {
    project.write("inbox/sales/archive/2026/old.csv", "id,n\n9,1\n");
    project.write("inbox/sales/mon.csv", "id,n\n1,1\n");
    project.write("inbox/sales/tue.csv", "id,n\n2,1\n");
    project.write("erp/orders.csv", "id,n\n1,1\n");
    project.write("erp/orders_old.csv", "id,n\n2,1\n");
    project.write("erp/table1.csv", "id,a\n1,1\n");
    project.write("erp/table2.csv", "id,b\n2,1\n");

    assertThat(add(0, "inbox/sales/tue.csv")).contains("reads every *.csv");
    add(0, "erp/orders.csv");
    assertThat(project.expect(3, "add", "erp/table2.csv", "--name", "second", "--set", "settle=0s"))
        .contains("include: FILL_IN", "table1.csv");
    Path second = project.folder().resolve("routes/second.yaml");
    Files.writeString(second, Files.readString(second).replace("FILL_IN", "table2.csv"));
    assertThat(project.folder().resolve("data")).doesNotExist();
    project.run();

    project.assertRows(
        "select (select count(*) from sales) a, (select id from orders) b, (select id from second)"
            + " c",
        "2|1|2");
    project.write("inbox/sales/refunds.csv", "id,why\n1,late\n");
    assertThat(add(0, "inbox/sales/refunds.csv")).contains("sales reads refunds.csv too");
  }

  @Test
  void tablesWithTheSameColumnsAndKeysStayApart() {
    for (String file :
        List.of("a/customers", "a/suppliers", "b/cats", "b/dogs", "c/mon", "c/tue")) {
      project.write("inbox/" + file + ".csv", "id,name\n1," + file + "\n");
    }
    assertThat(add(0, "inbox/a")).contains("routes/customers.yaml", "routes/suppliers.yaml");
    assertThat(add(0, "inbox/b/cats.csv")).contains("cats*.csv");
    assertThat(add(0, "inbox/c")).contains("routes/c.yaml", "\"*.csv\"");
  }

  @Test
  void aDatePatternIsOneThatFindsTheDate() {
    assertThat(FileFamily.ofListed("a_20260301180000.csv").datePattern())
        .isEqualTo("yyyyMMddHHmmss");
    assertThat(FileFamily.ofListed("a_202603011800.csv").datePattern()).isEqualTo("yyyyMMddHHmm");
    assertThat(FileFamily.ofListed("a_20260301_9999.csv").datePattern()).isEqualTo("yyyyMMdd");
    assertThat(FileFamily.ofListed("a_202603019999.csv").datePattern()).isNull();
    assertThat(FileFamily.ofListed("a_10011205_20260301.csv").datePattern()).isNull();
  }

  @Test
  void aGlobTakesLaterDeliveriesAndNoOtherTable() {
    project.write(
        "zip/all.zip",
        Zips.of(
            "sales_2026.csv", "id\n1\n",
            "sales_2026_returns.csv", "id\n2\n",
            "2026_jobs.csv", "id\n3\n",
            "2026_cancelled_jobs.csv", "id\n4\n"));
    project.write("erp/orders_9.csv", "id,n\n1,1\n");
    project.write("erp/orders_9_lines.csv", "id,item\n2,1\n");
    project.write("Downloads/bills_9.csv", "id\n1\n");
    project.write("Downloads/bills_9_lines_1.csv", "id,item\n2,1\n");
    project.write("Downloads/stock_20260105.csv", "id\n1\n");
    project.write("Downloads/costs_mar_2026.csv", "id\n1\n");
    for (String path :
        List.of(
            "zip",
            "erp",
            "Downloads/bills_9.csv",
            "Downloads/stock_20260105.csv",
            "Downloads/costs_mar_2026.csv")) {
      add(0, path);
    }
    project.write("erp/orders_10.csv", "id,n\n10,1\n");
    for (String later : List.of("bills_10", "stock_archived", "costs_marketing_2026")) {
      project.write("Downloads/" + later + ".csv", "id\n10\n");
    }
    project.run();
    project.assertRows("select s.id as sale, j.id as job from sales s, jobs j", "1|3");
    project.assertRows("select id from orders order by 1", "1", "10");
    project.assertRows("select id from bills order by 1", "1", "10");
    project.assertRows("select count(*) from stock, costs", "1");
  }

  @Test
  void whereNamesCannotTellTablesApartTheUserDoes() {
    project.write("erp/orders_7.csv", "id,n\n1,1\n");
    project.write("erp/orders_20260105.csv", "id,item\n2,1\n");
    assertThat(add(3, "erp")).contains("Replace FILL_IN").containsOnlyOnce("include");
    project.write("a.zip", Zips.of("b_7.csv", "id\n1\n", "b_20260105.csv", "id,n\n2,1\n"));
    assertThat(add(3, "a.zip")).containsOnlyOnce("member");
    project.write("lake/cats/part-1.csv", "id,lives\n1,9\n");
    project.write("lake/dogs/part-1.csv", "id,tricks\n1,2\n");
    assertThat(add(2, "lake")).contains("cats/part-1.csv", "dogs/part-1.csv");
  }

  @Test
  void theZipThatIsNamedIsTheOneSampled() {
    project.write("feed/all_2026-01-05.zip", Zips.of("cats.csv", "id\n1\n", "hens.csv", "id\n1\n"));
    project.write("feed/all_2026-01-06.zip", Zips.of("cats.csv", "id\n1\n", "dogs.csv", "id\n1\n"));
    assertThat(add(0, "feed/all_2026-01-06.zip")).doesNotContain("left out");
    assertThat(project.folder().resolve("routes/dogs.yaml"))
        .content()
        .contains("include: \"all_????-??-??.zip");
  }

  @Test
  void theFileThatLoadedUndecidedIsWhatWasDecidedLater() {
    for (String extract : List.of("delta", "full")) {
      String route = extract + "_files";
      project.drop(route, "2026-01-05.csv", "what\ntea\n");
      assertThat(add(0, "inbox/" + route)).contains("replace undecided");
      project.expect(0, "run", route);
      project.expect(0, "undo", route, "--file", "2026-01-05.csv", "--yes");
      project.drop(route, "2026-01-06.csv", "what\nrum\nrum\n");
      project.expect(0, "run", route);
      decide(route, extract);
      project.expect(0, "rebuild", route);
      project.drop(route, "2026-01-05.csv", "what\ntea\n");
      project.expect(0, "run", route);
    }
    project.assertRows("select what from delta_files order by 1", "rum", "rum", "tea");
    project.assertRows("select count(*) from psa.delta_files where _deleted", "0");
    project.assertRows("select what from full_files", "rum", "rum");
  }

  private void decide(String route, String extract) {
    Path file = project.folder().resolve("routes/" + route + ".yaml");
    Uncheck.run(
        () ->
            Files.writeString(file, Files.readString(file).replace(": undecided", ": " + extract)));
  }

  @Test
  void withoutAKeyASecondFileWaitsUntilExtractIsDecided() {
    for (String route : List.of("whole", "added")) {
      project.drop(route, "1.csv", "what,n\ntea,1\ntea,1\nmilk,2\n");
      project.expect(0, "add", "inbox/" + route, "--set", "settle=0s");
      project.drop(route, "2.csv", "what,n\ntea,1\nrum,3\n");
    }
    assertThat(project.expect(1, "run", "--allow-deletes"))
        .contains("2.csv waits until extract is decided", "run pannier rebuild whole");
    project.assertRows("select count(*) from whole", "3");

    decide("whole", "full");
    project.expect(0, "rebuild", "whole");
    decide("added", "delta");
    project.run();

    project.assertRows("select what from whole order by 1", "rum", "tea");
    project.assertRows("select what from added order by 1", "milk", "rum", "tea", "tea", "tea");
  }

  @Test
  void withAKeyTheTableHasEachRecordsNewestVersionUnlessFilesAreSaidToBeFull() {
    for (String route : List.of("whole", "added")) {
      project.drop(route, "2026-01-02.csv", "id,n\n1,1\n2,1\n");
    }
    project.expect(0, "add", "inbox/whole", "--extract", "full", "--set", "settle=0s");
    add(0, "inbox/added");
    for (String route : List.of("whole", "added")) {
      project.drop(route, "2026-01-03.csv", "id,n\n2,2\n3,2\n");
    }

    project.run();

    project.assertRows("select id, n from whole order by 1", "2|2", "3|2");
    project.assertRows("select id, n from added order by 1", "1|1", "2|2", "3|2");
  }

  @Test
  void aZipGetsARouteForEachOfItsTables() {
    project.drop(
        "erp",
        "monday.zip",
        Zips.of(
            "README.txt", "Hello",
            "out/cats_2026-01-05.csv", "cat_id,name\n1,Tom\n",
            "out/dogs.csv", "id,age\n1,3\n2,4\n",
            "empty.csv", ""));

    assertThat(project.expect(2, "add", "inbox/erp", "--name", "t")).contains("--set member=");
    assertThat(
            project.expect(
                0, "add", "inbox/erp/monday.zip", "--extract", "full", "--set", "settle=0s"))
        .contains("routes/cats.yaml", "routes/dogs.yaml", "empty.csv is left out");
    project.drop(
        "erp",
        "tuesday.zip",
        Zips.of("cats_2026-01-06.csv", "cat_id,name\n1,Tim\n", "dogs.csv", "id,age\n2,5\n"));
    project.run();

    project.assertRows("select name, age from cats, dogs", "Tim|5");
    assertThat(project.folder().resolve("inbox/erp/tuesday.zip")).doesNotExist();
  }

  @Test
  void theRoutesOfAZipWaitForItToSettleOnlyOnce() {
    Path zip =
        project.write("feed/all.zip", Zips.of("a_list.csv", "id\n1\n", "b_list.csv", "id\n2\n"));
    // A time in the future leaves only watching the file, however slow the machine is.
    assertThat(zip.toFile().setLastModified(System.currentTimeMillis() + 3_600_000)).isTrue();
    assertThat(project.expect(0, "add", "feed", "--set", "settle=300ms"))
        .contains("Read what is marked TO DECIDE");

    assertThat(project.run())
        .containsPattern("a_list #\\d+] waiting")
        .doesNotContainPattern("b_list #\\d+] waiting");
    project.assertRows("select count(*) from a_list, b_list", "1");
  }

  @Test
  void aBucketIsReachedByItsAddressOrItsConnection() {
    S3Server server = S3Server.shared();
    String bucket = server.newBucket();
    try (S3Client client = server.client()) {
      for (String key : List.of("orders/a.csv", "other/shops_2026-01-05.csv")) {
        client.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromString("id,n\n1,2\n"));
      }
    }
    project.configure(
        "connections: {lake: {dir: 's3://%s/orders', %s}, top: {dir: 's3://%1$s', %2$s}}"
            .formatted(bucket, server.options()));

    assertThat(add(2, "top")).contains("subfolders");
    assertThat(add(0, "lake")).contains("\n  primary_key: id");
    String said =
        project.expect(
            0,
            "add",
            "s3://" + bucket + "/other/shops_2026-01-05.csv",
            "--set",
            "endpoint=" + server.endpoint(),
            "--set",
            "region=" + S3Server.REGION,
            "--set",
            "access_key=" + S3Server.ACCESS_KEY,
            "--set",
            "secret_key=" + S3Server.SECRET_KEY,
            "--set",
            "settle=0s");
    assertThat(said).contains("Set SHOPS_SECRET_KEY").doesNotContain(S3Server.SECRET_KEY);
    project.environment().put("SHOPS_ACCESS_KEY", S3Server.ACCESS_KEY);
    project.environment().put("SHOPS_SECRET_KEY", S3Server.SECRET_KEY);
    project.run();

    project.assertRows("select count(*) from lake, shops", "1");
  }

  @Test
  void aFolderGetsARouteForEachOfItsTables() {
    project.write("export/customers.csv", "customer_id,name\n1,Ann\n");
    project.write("export/shops.json", "{\"by\": \"Ann\", \"data\": {\"items\": [{\"id\": 1}]}}");
    project.write("export/events_1.jsonl", "{\"what\": \"a\"}\n");
    project.write("export/events_2.jsonl", "{\"what\": \"b\"}\n");
    project.write("export/terms.pdf", "%PDF-1.7\n");
    project.write("inbox/sales/mon.csv", "id,n\n1,1\n");
    project.write("inbox/sales/tue.csv", "id,n\n2,1\n");
    project.write("stock/2026-01-02/all.csv", "id,n\n1,2\n");
    project.write("stock/2026-01-01/all.csv", "id,n\n1,1\n");

    assertThat(project.expect(0, "add", "export", "--extract", "delta", "--set", "settle=0s"))
        .contains("routes/customers.yaml", "routes/events.yaml", "terms.pdf is left out");
    add(0, "inbox/sales");
    project.write("inbox/cities/README.txt", "id\nThis is no city\n");
    add(0, project.write("inbox/cities/first.csv", "id\n1\n").toString());
    add(0, "stock");
    project.run();

    project.assertRows(
        "select (select count(*) from customers) a, (select count(*) from events) b,"
            + " (select count(*) from sales) c, (select n from stock) d",
        "1|2|2|2");
    project.assertRows("select id from cities", "1");
    assertThat(project.folder().resolve("inbox/sales/mon.csv")).doesNotExist();
  }

  @Test
  void anOptionThatTheFileCannotSettleIsAGap() throws IOException {
    project.write(
        "visits.csv", "id,who,day\n1,Zoë,01/02/2026\n".getBytes(StandardCharsets.ISO_8859_1));

    assertThat(add(3, "visits.csv"))
        .contains("encoding: FILL_IN", "date_format: FILL_IN", "primary_key: id");
    assertThat(project.expect(2, "run")).contains("source.file.encoding is still to be filled in");

    Path route = project.folder().resolve("routes/visits.yaml");
    Files.writeString(
        route,
        Files.readString(route)
            .replaceFirst("FILL_IN", "windows-1252")
            .replace("FILL_IN", "MM/dd/yyyy"));
    project.run();
    project.assertRows("select who, day from visits", "Zoë|2026-01-02");
  }

  @Test
  void otherFormatsAreSampledAsARunReadsThem() throws IOException {
    project.write(
        "shops.xml",
        "<shops><shop id='1'><city>Kiel</city></shop><shop"
            + " id='2'><city>Lille</city></shop></shops>");
    project.write("parts.txt", "part_no|n\nA|1\nB|2\n");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(project.folder().resolve("all.zip")))) {
      for (String member : List.of("dogs_1.csv", "dogs_2.csv")) {
        zip.putNextEntry(new ZipEntry(member));
        zip.write("id,name\n1,Rex\n".getBytes(StandardCharsets.UTF_8));
      }
    }

    assertThat(add(0, "shops.xml")).contains("\n  primary_key: id");
    assertThat(add(0, "parts.txt")).contains("\n  primary_key: part_no");
    assertThat(add(3, "all.zip")).contains("member: FILL_IN", "dogs_1.csv", "dogs_+([0-9]).csv");
    project.expect(
        0, "add", "all.zip", "--name", "dogs", "--set", "member=dogs_2.csv", "--set", "settle=0s");
    project.expect(0, "run", "shops", "parts", "dogs");

    project.assertRows("select count(*) from shops, parts, dogs", "4");
  }

  @Test
  void workbooksAndParquetAreSampledToo() throws IOException, SQLException {
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      Sheet sheet = book.createSheet();
      sheet.createRow(0).createCell(0).setCellValue("id");
      sheet.createRow(1).createCell(0).setCellValue(1);
      book.write(project.folder().resolve("old.xls").toFile());
    }
    for (String name : List.of("new.xlsx", "misnamed.csv")) {
      try (OutputStream file = Files.newOutputStream(project.folder().resolve(name));
          Workbook book = new Workbook(file, "test", "1.0")) {
        for (String title : name.startsWith("new") ? List.of("Cats", "Dogs") : List.of("Cats")) {
          Worksheet sheet = book.newWorksheet(title);
          sheet.value(0, 0, "id");
          sheet.value(1, 0, 1);
        }
      }
    }
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("copy (select 1 id) to '" + project.folder().resolve("lake.parquet") + "'");
    }

    assertThat(add(0, "old.xls")).contains("\n  primary_key: id");
    assertThat(add(0, "lake.parquet")).contains("\n  primary_key: id");
    assertThat(add(0, "misnamed.csv")).contains("format: xlsx");
    assertThat(add(3, "new.xlsx")).contains("sheet: FILL_IN", "Cats", "Dogs");
    project.expect(0, "add", "new.xlsx", "--set", "sheet=Dogs", "--set", "settle=0s");
    project.expect(0, "run", "old", "lake", "misnamed", "dogs");

    project.assertRows("select count(*) from \"old\", lake, misnamed, dogs", "1");
  }

  @Test
  void aFileOnAServerIsSampledAndLeftThere() throws IOException {
    Path file = project.write("../server/out/orders.csv", "order_id,n\n1,2\n");
    try (SftpServer server = new SftpServer(folder.resolve("server"))) {
      Path known = project.write("known_hosts", server.knownHost(server.port()));
      String password = URLEncoder.encode(SftpServer.PASSWORD, StandardCharsets.UTF_8);
      String address =
          "sftp://loader:%s@127.0.0.1:%d/out/orders.csv".formatted(password, server.port());

      String said =
          project.expect(0, "add", address, "--set", "known_hosts=" + known, "--set", "settle=0s");
      assertThat(said)
          .contains("Set ORDERS_PASSWORD", "primary_key: order_id")
          .doesNotContain(password, SftpServer.PASSWORD);
      project.environment().put("ORDERS_PASSWORD", SftpServer.PASSWORD);
      project.run();
    }

    project.assertRows("select n from orders", "2");
    assertThat(file).exists();
  }

  @Test
  void nothingIsWrittenForWhatCannotBeSampled() {
    project.write("empty.csv", "");
    project.write("void/.keep", "");

    assertThat(add(2, "missing.csv")).contains("there is no file or folder");
    assertThat(add(1, "empty.csv")).contains("empty");
    project.write("hollow.zip", Zips.of("cats.csv", "", "dogs.csv", ""));
    assertThat(add(1, "hollow.zip")).contains("cats.csv is left out", "dogs.csv is left out");
    assertThat(add(2, "void")).contains("no file to take a sample of");
    assertThat(project.folder().resolve("routes")).doesNotExist();
  }
}
