package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.bytes;
import static dev.pannier.testing.TestApi.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.format.Zips;
import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi.Answer;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

/** Replies in the formats of files. */
class FileRepliesTest extends ApiFixture {
  private static final String EXPORT = "id,name\n1,Ann\n2,Bo\n3,Cy\n";

  private void reply(Answer answer) {
    api.on("/t", asked -> answer);
  }

  @Test
  void readsCellsAsInAFileAndInheritsTheirSpelling() {
    keyed("t", "format: csv, null_values: ['-']");
    String first = "Orders\n\nid;day;sum;name\n1,0;13/04/2026;1,5;Zoë\n2;14/04/2026;-;Bo\n";
    reply(bytes(200, first.getBytes(ISO_8859_1)).with("Content-Type", "text/csv; charset=latin1"));
    assertThat(project.expect(0, "preview", "t")).contains("Zoë");
    assertThat(project.run()).contains("skipped as titles");
    assertThat(api.take().get(0).header("Accept")).startsWith("text/csv");
    reply(status(200, "ID;Day;Sum;Name\n1;13/04/2026;1,5;Zoë\n2;03/04/2026;6,718;Bo\n"));
    project.run();
    project.assertRows(
        "select id, day + 1, sum * 2, name from t order by 1",
        "1|2026-04-14|3|Zoë",
        "2|2026-04-04|13.436|Bo");
    project.assertRows("select count(*) from psa.t", "3");
  }

  @Test
  void aBrokenReplyDeletesNothing() {
    keyed("t", "format: csv", "extract: full", "targets: {t: {strategy: mirror}}");
    reply(status(200, EXPORT));
    project.run();
    Answer brokenOff =
        exchange -> {
          exchange.sendResponseHeaders(200, EXPORT.length());
          exchange.getResponseBody().write("id,name\n1,Ann\n".getBytes(UTF_8));
        };
    Map.of(
            status(200, "<!DOCTYPE html><html><form>Sign in"),
            "an HTML page",
            status(200, "{\"error\": \"expired\"}"),
            "this is JSON",
            status(200, "Session expired"),
            "no column 'id'",
            status(200, ""),
            "is empty",
            status(200, "id,name\n1,Ann\n2,B"),
            "looks cut off",
            status(200, "id,name\n1,Ann\n").with("X-Total-Count", "3"),
            "more pages",
            brokenOff,
            "cut off")
        .forEach(
            (answer, words) -> {
              reply(answer);
              assertThat(project.expect(1, "run")).contains(words);
            });
    reply(status(200, "id,name\n1,Ann\n2,Bo,x\n3,Cy\n"));
    project.expect(3, "run");
    assertThat(project.expect(0, "queue", "list")).contains("3 fields where the header has 2");
    project.assertRows("select name from t order by 1", "Ann", "Bo", "Cy");
  }

  @Test
  void aReplyThatEndsWithItsConnectionIsConfirmedAndDeletesNothing() throws IOException {
    String cut = "id,name\n1,Ann\n2,Bo\n";
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<String> bodies =
          Stream.of(
                  List.of("id,name\n1,Ann\n2,B", EXPORT, EXPORT),
                  List.of(cut, cut),
                  List.of("id,name\n1,Ann\n", cut, EXPORT, EXPORT),
                  List.of(cut, cut))
              .flatMap(List::stream)
              .toList();
      CompletableFuture<Void> served =
          CompletableFuture.runAsync(
              () -> bodies.forEach(body -> Uncheck.run(() -> answer(server, body))));
      String route =
          "source: {http: {url: 'http://127.0.0.1:%d', format: csv}}\nprimary_key: id\nextract: full\ntargets: {t: {strategy: mirror}}\n"
              .formatted(server.getLocalPort());
      route("t", route);
      project.run();
      project.assertRows("select count(*) from psa.t", "3");
      assertThat(project.expect(1, "run")).contains("would delete 1 record, but may be cut off");
      route("t", route + "deletes: {max_shrink: 100%}");
      project.run();
      project.assertRows("select count(*) from t", "3");
      project.run();
      project.assertRows("select count(*) from t", "2");
      served.join();
    }
  }

  @Test
  void readsWorkbooksParquetAndGzipAndRefusesHalfOfOne() throws IOException {
    ByteArrayOutputStream workbook = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(workbook, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("orders");
      sheet.value(0, 0, "id");
      sheet.value(1, 0, 6);
    }
    Path parquet = project.folder().resolve("export.parquet");
    project.expect(0, "sql", "copy (select 6 as id) to '" + parquet + "'");
    byte[] table = Files.readAllBytes(parquet);
    Map<String, byte[]> replies =
        Map.of(
            "xlsx", workbook.toByteArray(),
            "xlsx, member: '*'", Zips.of("a.xlsx", workbook.toByteArray()),
            "parquet", table,
            "csv", gzipped(EXPORT),
            "jsonl", gzipped("{\"id\": 6}"),
            "xml", Zips.of("a.xml", "<a><r id='6'/></a>"));
    List<String> formats = List.copyOf(replies.keySet());
    for (int index = 0; index < formats.size(); index++) {
      byte[] whole = requireNonNull(replies.get(formats.get(index)));
      Deque<byte[]> bodies =
          new ArrayDeque<>(List.of(whole, Arrays.copyOf(whole, whole.length - 9)));
      keyed(
          "t" + index,
          "format: " + formats.get(index),
          "extract: full",
          "deletes: {max_shrink: 100%}");
      api.on("/t" + index, asked -> bytes(200, bodies.pop()));
    }
    project.run();
    project.expect(1, "run");
    assertThat(outcomes().values())
        .hasSize(formats.size())
        .allMatch(said -> said.contains("the reply"));
    for (int index = 0; index < formats.size(); index++) {
      project.assertRows("select sum(id) from t" + index, "6");
    }
  }

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @Test
  void aKeyListAndAFeedHaveFormatsOfTheirOwn() {
    reply(
        status(
            200,
            "[{\"id\": \"1.10\"}, {\"id\": \"007\"}, {\"id\": \"12E3\"}, {\"id\": \"4\"}, {\"id\":"
                + " \"5\"}]"));
    api.on("/gone", asked -> status(200, "id,why\n4,spam\n"));
    api.on("/ids", asked -> status(200, "<ids><id>1.10</id><id>007</id><id>12E3</id></ids>"));
    String lists =
        """
        deletes:
          feed: {http: {url: API/gone, format: csv}}
          keys: {http: {url: API/ids, format: xml%s}}
        """;
    keyed("t", "format: json", lists.formatted(""));
    assertThat(project.expect(1, "run")).contains("ids.id (repeated)");
    project.assertRows("select id from t order by 1", "007", "1.10", "12E3", "5");
    keyed("t", "format: json", lists.formatted(", data_selector: id"));
    project.expect(0, "check");
    project.run();
    project.assertRows("select id from t order by 1", "007", "1.10", "12E3");
  }

  private static void answer(ServerSocket server, String body) throws IOException {
    try (Socket socket = server.accept()) {
      BufferedReader request =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      assertThat(request.lines().takeWhile(line -> !line.isEmpty()).toList()).isNotEmpty();
      socket.getOutputStream().write(("HTTP/1.0 200 OK\r\n\r\n" + body).getBytes(UTF_8));
    }
  }

  @Test
  void pagesMakeOneExtractAlsoWithoutAKey() {
    route("t", "source: {http: {url: API/t, format: csv, paginator: {type: page_number}}}");
    List<String> pages =
        List.of("n,day\n1,13/04/2026\n2,,x\n3,14/04/2026\n", "day,n\n03/04/2026,4\n", "");
    api.on("/t", asked -> status(200, pages.get(asked.number("page") - 1)));
    project.expect(3, "run");
    project.assertRows(
        "select n, day from t order by 1", "1|2026-04-13", "3|2026-04-14", "4|2026-04-03");
  }

  @Test
  void xmlIsPagedByWhatStandsBesideItsRecords() {
    api.on(
        "/t",
        asked ->
            status(
                200,
                asked.query().isEmpty()
                    ? "<list><r id='1'/><r id='2'/><NextToken>abc</NextToken></list>"
                    : "<list><r id='3'/></list>"));
    keyed("t", "format: xml");
    assertThat(project.expect(1, "run")).contains("'NextToken' signals more pages");
    keyed("t", "format: xml, paginator: {type: cursor, cursor_param: at, cursor_path: NextToken}");
    project.run();
    project.assertRows("select sum(id) from t", "6");
  }

  @Test
  void readsAZipWhateverItsTypeSays() {
    keyed("t", "format: csv, member: 'a*'");
    byte[] zip = Zips.of("a.csv", EXPORT, "b.csv", "other\n1\n");
    reply(bytes(200, zip).with("Content-Type", "text/plain; charset=ISO-8859-1"));
    project.run();
    project.assertRows("select sum(id) from t", "6");
  }

  @Test
  void refusesOptionsThatCannotApply() {
    Map.of(
            "delimiter: ';'", "needs a format",
            "format: json, date_format: dd/MM/yyyy", "needs a format",
            "format: csv, data_selector: rows", "does not apply to format: csv",
            "format: csv, paginator: {type: json_link, next_url_path: next}", "beside the records",
            "format: csv, each: {url: 'API/{id}'}", "cannot go with format")
        .forEach(
            (options, words) -> {
              keyed("t", options);
              assertThat(project.expect(2, "check", "--offline")).contains(words);
            });
  }
}
