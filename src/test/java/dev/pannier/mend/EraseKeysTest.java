package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.io.Json;
import dev.pannier.testing.TestApi;
import java.util.List;
import org.junit.jupiter.api.Test;

class EraseKeysTest extends ErasureFixture {
  private static final String PEOPLE =
      "id,email,city\n1,ann@example.com,Bremen\n2,bo@example.com,%s\n";

  @Test
  void aRecordLeavesEveryTableAndFileAndStaysAway() {
    String targets =
        """
        primary_key: id
        extract: full
        targets:
          dim: {strategy: scd2, surrogate_key: sk}
          log: {strategy: append}
          daily: {strategy: snapshot}
        """;
    project.fileRoute("people", "as_of: yyyy-MM-dd", targets + "  former: {strategy: upsert}\n");
    project.fileRoute(
        "orders",
        """
        primary_key: id
        targets:
          fact: {lookups: {sk: {target: dim, match: {person: id}}}}
          by_mail: {select: [person], lookups: {sk: {target: dim, match: {mail: email}}}}
        """);
    project.route(
        "mails", "source: {jdbc: {query: 'select distinct email from log'}}\nafter: [people]\n");
    project.drop("people", "2024-01-01.csv", "id,email,city\n1,ann@example.com,Bremen\n");
    project.drop("people", "2024-01-02.csv", PEOPLE.formatted("Lille"));
    project.drop(
        "people",
        "2024-01-03.csv",
        PEOPLE.formatted("Lille")
            + "2,bo@example.com,Bremen\n"
            + ",bo@example.com,Bremen\n"
            + "2,bo@example.com,too,long\n"
            + "3,cy@example.com,too,long\n");
    project.drop("people", "2024-01-04.csv", PEOPLE.formatted("Bremen"));
    project.drop("orders", "1.csv", "id,person,mail\n10,1,ann@example.com\n");
    project.expect(3, "run");
    project.fileRoute("people", "as_of: yyyy-MM-dd", targets);
    project.drop("orders", "2.csv", "id,person,mail\n11,2,\n");
    project.expect(0, "run", "orders");
    String others = "select sk, id, _valid_from, _loaded_at from dim where id = 1";
    List<String> before = project.rows(others);

    assertThat(project.expect(2, "erase", "people", "--key", "2"))
        .contains("dim: 2 rows", "2024-01-04.csv")
        .doesNotContain("2024-01-01.csv");
    assertThat(project.expect(2, "erase", "people", "--key", "2", "99", "--yes"))
        .contains("no record whose id is 99");
    project.assertRows("select count(*) from log", "3");
    project.expect(0, "erase", "people", "--key", " 2.0", "--yes");

    assertThat(everything()).doesNotContain("bo@", "Lille").contains("cy@example.com");
    assertThat(project.rows(others)).isEqualTo(before);
    project.assertRows("select id, sk from fact order by 1", "10|1", "11|null");
    JsonNode again =
        Json.parse(
            project.call("erase", "people", "--key", "2", "--files", "--yes", "--json").out());
    assertThat(again.get("files"))
        .hasSize(3)
        .allSatisfy(file -> assertThat(project.folder().resolve(file.asText())).doesNotExist());

    project.drop("people", "2024-01-05.csv", PEOPLE.formatted("Nancy"));
    project.drop("orders", "3.csv", "id,person,mail\n12,2,bo@example.com\n13,4,di@example.com\n");
    project.run();
    project.expect(0, "rebuild", "dim", "log", "daily", "fact", "by_mail");
    assertThat(everything()).doesNotContain("Nancy");
    project.assertRows(
        "select f.id, f.sk, m.sk as other from fact f join by_mail m using (id) order by 1",
        "10|1|1",
        "11|null|null",
        "12|null|null");
    project.assertRows("select count(*) from pannier.queue where state = 'waiting'", "2");
  }

  @Test
  void anotherRecordsDeadLetterKeepsAValueThatTheyShare() {
    project.fileRoute("people", "primary_key: id");
    project.drop("people", "1.csv", "id,city\n1,Hamburg\n2,Hamburg\n2,Kiel\n");
    project.expect(3, "run");
    project.expect(0, "erase", "people", "--key", "1", "--yes");
    assertThat(project.rows("select cast(record as text) from pannier.queue"))
        .singleElement()
        .asString()
        .contains("Hamburg");
  }

  @Test
  void anUnreadableLineLosesASharedTextOnlyIfItMayBeTheErasedRecords() {
    project.fileRoute("people", "primary_key: id");
    project.drop(
        "people",
        "1.csv",
        """
        name,id,city
        Ann,1,Hamburg
        Bo,2,Hamburg,long
        Ann,Dr,1,Hamburg
        Cy,3,Kiel
        Di,4,Kiel
        Ed,5,Kiel
        """);
    project.expect(3, "run");
    assertThat(project.expect(0, "erase", "people", "--key", "1", "--yes"))
        .contains("in 1 entries");
    project.assertRows(
        "select cast(record as text) from pannier.queue order by id",
        "\"Bo,2,Hamburg,long\"",
        "\"Ann,Dr,1,(erased)\"");
  }

  @Test
  void aFactIsUnlinkedFromADeletedRecordWhoseFirstVersionWasUndone() {
    project.fileRoute(
        "people", "primary_key: id\nextract: full\ntargets: {dim: {surrogate_key: sk}}");
    project.fileRoute(
        "orders",
        "primary_key: n\ntargets: {fact: {lookups: {sk: {target: dim, match: {id: id}}}}}");
    project.drop("people", "1.csv", "id,v\n1,wrong\n2,a\n3,a\n");
    project.drop("people", "2.csv", "id,v\n1,a\n2,a\n3,a\n");
    project.drop("orders", "1.csv", "n,id\n10,1\n11,2\n");
    project.run();
    project.expect(0, "undo", "people", "--file", "1.csv", "--yes");
    project.drop("people", "3.csv", "id,v\n2,a\n3,a\n");
    project.run();
    project.expect(0, "erase", "people", "--key", "1", "--yes");
    project.assertRows("select n, sk from fact order by n", "10|null", "11|2");
  }

  @Test
  void aSummaryKeepsARowThatAnotherRouteFeedsToo() {
    project.fileRoute("people", "primary_key: id");
    project.fileRoute("shops", "primary_key: id");
    project.route(
        "cities",
        """
        source: {jdbc: {query: 'select city from people union select city from shops'}}
        after: [people, shops]
        """);
    project.drop("people", "1.csv", "id,city\n1,Hamburg\n2,Bremen\n");
    project.drop("shops", "1.csv", "id,city\n1,Hamburg\n");
    project.run();
    project.expect(0, "erase", "people", "--key", "1", "2", "--yes");
    project.assertRows("select city from cities", "Hamburg");
  }

  @Test
  void aCompositeKeyIsFoundHoweverItWasSpelledWithItsOlderVersions() {
    project.fileRoute(
        "stock",
        """
        primary_key: [shop, day]
        incremental: {cursor_field: n}
        targets: {stock: {strategy: append}, tags: {unnest: tags}}
        """);
    String record = "{\"shop\": \"%s\", \"day\": \"2024-03-31\", \"n\": %d, \"tags\": [\"%s\"]}\n";
    project.drop(
        "stock",
        "1.jsonl",
        record.formatted("Zu\u0308rich", 5, "secret") + record.formatted("Bern", 1, "open"));
    project.drop("stock", "2.jsonl", record.formatted("Zürich", 4, "secret older"));
    project.run();

    assertThat(project.expect(2, "erase", "stock", "--key", "Zürich", "--yes"))
        .contains("2 parts (shop, day)");
    project.expect(0, "erase", "stock", "--key", "Zürich", "2024-03-31", "--yes");

    assertThat(everything()).doesNotContain("secret", "rich");
    project.assertRows("select value from tags", "open");
  }

  @Test
  void detailsGoTooAndAnErasedIdIsNeitherFetchedNorSought() {
    try (TestApi api = new TestApi()) {
      api.on(
          "/ids",
          asked -> TestApi.json("[{'id': 'anna-1', 'rev': 1}, {'id': 'bodo-2', 'rev': 1}]"));
      api.on("/people/", asked -> TestApi.json("{'id': '%s'}", asked.path().substring(8)));
      api.on(
          "/notes/",
          asked -> TestApi.json("[{'n': 1, 'text': 'about %s'}]", asked.path().substring(7)));
      project.route(
          "people",
          "source: {http: {url: '%s/ids', each: {url: 'people/{id}', changed_field: rev}}}\nprimary_key: id\ndeletes: {keys: {http: {url: ids}}}\n"
              .formatted(api.url()));
      String details =
          "parent: people\nsource: {http: {url: '" + api.url() + "/notes/{parent.id}'}}\n";
      project.route("notes", details + "primary_key: n\n");
      project.route("remarks", details + "targets: {remarks: {strategy: append}}\n");
      project.run();

      project.expect(0, "erase", "people", "--key", "bodo-2", "--yes");
      assertThat(everything()).doesNotContain("bodo");
      api.take();
      project.expect(0, "run", "--full");

      assertThat(api.takePaths()).noneMatch(path -> path.contains("bodo"));
      assertThat(everything()).doesNotContain("bodo");
      project.assertRows(
          "select text from notes union all select text from remarks",
          "about anna-1",
          "about anna-1");
      project.expect(0, "erase", "notes", "--key", "anna-1", "1", "--yes");
      project.expect(0, "run", "--full");
      project.assertRows("select count(*) from notes", "0");
    }
  }

  @Test
  void aPartitionOfOnlyErasedRecordsIsStillCompleteAndAFactLosesTheKeyOfADeletedRow() {
    project.fileRoute(
        "t",
        """
        primary_key: id
        extract: partition
        partition_by: [shop]
        targets: {t: {strategy: mirror, surrogate_key: sk}}
        """);
    project.fileRoute("f", "targets: {f: {lookups: {sk: {target: t, match: {ref: id}}}}}\n");
    project.drop("t", "1.csv", "id,shop\n1,a\n2,a\n3,b\n");
    project.drop("f", "1.csv", "ref\n2\n3\n");
    project.run();
    project.expect(0, "erase", "t", "--key", "1", "--yes");
    project.drop("t", "2.csv", "id,shop\n1,a\n");
    project.run();
    project.assertRows("select id from t", "3");

    project.expect(0, "erase", "t", "--key", "2", "--yes");

    project.assertRows("select ref, sk from f order by 1", "2|null", "3|3");
  }

  @Test
  void aFailureHalfWayChangesNothing() {
    project.fileRoute("t", "primary_key: id\ntargets: {t: {surrogate_key: sk}}\n");
    project.fileRoute("f", "targets: {f: {lookups: {sk: {target: t, match: {ref: id}}}}}\n");
    project.drop("t", "1.csv", "id\n1\n2\n");
    project.drop("f", "1.csv", "ref\n2\n");
    project.run();
    project.expect(0, "sql", "alter table f alter column sk set not null");

    project.expect(1, "erase", "t", "--key", "2", "--files", "--yes");

    project.assertRows(
        "select (select count(*) from psa.t) a, (select count(*) from t) b, (select count(*) from"
            + " pannier.erased) c",
        "2|2|0");
    project.expect(0, "sql", "alter table f alter column sk drop not null");
    assertThat(project.expect(0, "erase", "t", "--key", "2", "--files", "--yes")).contains("1.csv");
    project.assertRows("select id from t", "1");
  }

  @Test
  void undoneRowsGoTooAndAnUndoBringsNothingBack() {
    project.configure("mask_key: a long key for this test only\n");
    String route =
        "primary_key: email\ntargets: {t: {strategy: scd2, surrogate_key: sk}}\nextract: delta\n";
    project.fileRoute("t", route);
    project.drop("t", "1.csv", "email,city\nann@example.com,Bremen\nbo@example.com,Lille\n");
    project.drop("t", "2.csv", "email,city\nbo@example.com,Nancy\ncy@example.com,Bonn\n");
    project.drop("t", "3.csv", "email,city\nann@example.com,Kiel\nbo@example.com,Metz\n");
    project.drop(
        "t",
        "4.csv",
        "email,city\nann@example.com,Kiel\nbo@example.com,Metz\ndi@example.com,Ulm\n");
    project.run();
    project.expect(0, "undo", "t", "--file", "2.csv", "--yes");

    assertThat(project.expect(0, "erase", "t", "--key", "bo@example.com", "--yes"))
        .contains("undone/2.csv");
    project.expect(0, "undo", "t", "--file", "3.csv", "--yes");
    assertThat(everything()).doesNotContain("bo@", "Lille", "Nancy", "Metz").contains("cy@");

    project.fileRoute("t", route + "mask: {email: hash}\n");
    project.expect(0, "erase", "t", "--field", "email", "--yes");
    project.drop("t", "5.csv", "email,city\nbo@example.com,Nantes\n");
    project.run();
    assertThat(everything()).doesNotContain("@example.com", "Nantes");
    project.assertRows("select city from t order by 1", "Bremen", "Kiel", "Ulm");
  }
}
