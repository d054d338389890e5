package dev.pannier.mend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestApi;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

class RekeyTest extends ErasureFixture {
  private static final String DATED = "as_of: yyyy-MM-dd";
  private static final String WIDE = "primary_key: [shop, sku]\n";
  private static final String NARROW = "primary_key: sku\n";
  private static final String HISTORY = "targets: {t: {strategy: scd2, surrogate_key: sk}}";
  private static final String VERSIONS =
      "select shop, sku, n, extract(day from _valid_from) as f, extract(day from _valid_to) as t"
          + " from t order by 1, 2, 4";
  private static final String DOUBT = "cannot be read again";

  private void drop(int day, String... lines) {
    project.drop(
        "t", "2025-01-%02d.csv".formatted(day), "shop,sku,n\n" + String.join("\n", lines) + "\n");
  }

  private String rekey(int exit) {
    return project.expect(exit, "rekey", "t", "--yes");
  }

  private void deleteArchive() throws IOException {
    PathUtils.deleteDirectory(project.folder().resolve("inbox/t/archive"));
  }

  @Test
  void aValueErasedFromADeadLetterDoesNotComeBackFromTheArchive() {
    project.fileRoute("t", DATED, "primary_key: shop");
    drop(1, "eu,A,ann@example.com", "us,B,2");
    drop(2, "us,B,3", ",C,ann@example.com", "ann@example.com,too,long,line");
    drop(3, "us,B,4", ",C,ann@example.com", "ann@example.com,too,long,line");
    project.expect(3, "run");
    project.expect(0, "erase", "t", "--key", "eu", "--yes");
    project.call("undo", "t", "--file", "2025-01-02.csv", "--yes");
    assertThat(everything()).doesNotContain("ann@");
    project.fileRoute("t", DATED, NARROW);
    project.call("rekey", "t", "--yes");
    project.assertRows("select _key, n from t", "B|4");
    assertThat(everything()).doesNotContain("ann@");
  }

  @Test
  void eraseDoesNotGoByTheKeysOfATableThatWasLeftBehind() {
    project.fileRoute("t", DATED, "primary_key: shop\ntargets: {t: {}, former: {}}");
    drop(1, "1,2,5", "2,1,6");
    project.run();
    project.fileRoute("t", DATED, NARROW + "targets: {t: {}}");
    rekey(0);
    project.expect(0, "erase", "t", "--key", "1", "--yes");
    project.assertRows("select shop, sku from former", "1|2");
  }

  @Test
  void elementsLoseTheColumnsOfTheirParentsFormerKey() {
    String lines = "targets: {t: {strategy: mirror, unnest: lines}}\nextract: full\n";
    project.fileRoute("t", lines + "primary_key: id");
    project.drop(
        "t",
        "1.json",
        "[{'id': 1, 'code': 'A', 'lines': [{'parent_line': 5}]}]".replace('\'', '"'));
    project.run();
    project.fileRoute("t", lines + "primary_key: code");
    rekey(0);
    project.assertRows("select parent_code, parent_line from t", "A|5");
    assertThat(project.expect(1, "sql", "select parent_id from t")).contains("parent_id");
  }

  @Test
  void aWiderKeyTakesInTheLosersAndFactsFollow() {
    project.fileRoute("t", DATED, NARROW + "extract: full\n" + HISTORY);
    project.fileRoute(
        "f",
        "primary_key: id\n"
            + "targets: {f: {lookups: {sk: {target: t, match: {shop: shop, sku: sku}, missing:"
            + " allow}}}}");
    drop(1, "eu,A,1", "us,A,2", "eu,B,3");
    drop(2, "eu,A,5", "us,A,2", "eu,B,3");
    drop(3, "eu,A,1", "us,A,2");
    drop(4, "eu,A,1", "us,A,2", "eu,secret,4");
    project.drop("f", "1.csv", "id,shop,sku\n1,eu,A\n2,us,A\n");
    project.expect(3, "run");
    project.expect(0, "undo", "t", "--file", "2025-01-04.csv", "--yes");
    List<String> formerKeys = project.rows("select sk from t");

    project.fileRoute("t", DATED, "primary_key: [shopp, sku]\nextract: full\n" + HISTORY);
    assertThat(rekey(2)).contains("lack the field 'shopp'", "shop");
    project.fileRoute("t", DATED, WIDE + "extract: full\n" + HISTORY);
    assertThat(project.expect(2, "run")).contains("pannier rekey t");
    assertThat(project.expect(2, "rekey", "t")).contains("2 dead letters", "--yes");
    rekey(0);
    project.assertRows(
        VERSIONS, "eu|A|1|1|2", "eu|A|5|2|3", "eu|A|1|3|null", "eu|B|3|1|3", "us|A|2|1|null");
    assertThat(project.rows("select sk from t")).doesNotContainAnyElementsOf(formerKeys);
    project.assertRows(
        "select id, t.shop, n from f join t using (sk) order by 1", "1|eu|1", "2|us|2");
    project.assertRows("select id from pannier.queue");

    assertThat(rekey(0)).contains("stays as it is");
    drop(5, "eu,A,1", "us,A,2");
    assertThat(project.expect(0, "run", "t")).contains("0 new or changed");
    project.expect(0, "erase", "t", "--key", "eu", "secret", "--yes", "--files");
    assertThat(everything()).doesNotContain("secret");
  }

  @Test
  void withoutItsFilesAKeyGoesNarrowAndBackThroughTheQueue() throws IOException {
    project.fileRoute("t", DATED, WIDE + "extract: full\n" + HISTORY);
    drop(1, "eu,A,1", "us,A,2", "eu,B,3");
    drop(2, "eu,A,5", "us,A,6", "eu,B,3");
    drop(3, "us,A,6", "eu,B,3");
    project.run();
    List<String> before = project.rows(VERSIONS);
    deleteArchive();

    project.fileRoute("t", DATED, NARROW + "extract: full\n" + HISTORY);
    assertThat(rekey(3)).doesNotContain(DOUBT);
    project.assertRows(VERSIONS, "eu|B|3|1|null", "us|A|2|1|2", "us|A|6|2|null");
    project.fileRoute("t", DATED, WIDE + "extract: full\n" + HISTORY);
    rekey(0);
    assertThat(project.rows(VERSIONS)).isEqualTo(before);
  }

  @Test
  void aKeyIsGivenAndTakenAway() {
    project.fileRoute("t", "targets: {t: {strategy: append}}");
    drop(1, "eu,A,1", "eu,B,2");
    drop(2, "eu,A,1", "eu,B,3");
    project.run();
    project.fileRoute("t", NARROW + "targets: {t: {strategy: append}}");
    rekey(0);
    project.assertRows("select sku, n from t order by 1, 2", "A|1", "B|2", "B|3");
    project.assertRows("select sku, n from t_latest order by 1", "A|1", "B|3");
    project.drop("t", "copy.csv", "shop,sku,n\neu,A,1\neu,B,3\n");
    project.run();
    project.fileRoute("t", "targets: {t: {strategy: append}}");
    rekey(0);
    project.assertRows("select sku, n from t order by 1, 2", "A|1", "A|1", "B|2", "B|3");
  }

  @Test
  void aTargetWhoseStrategyFollowsFromTheKeyIsRebuilt() {
    project.fileRoute("t", "");
    drop(1, "eu,A,1", "eu,B,2");
    drop(2, "eu,B,3");
    project.run();
    project.fileRoute("t", NARROW);
    rekey(0);
    project.assertRows("select sku, n from t order by 1", "A|1", "B|3");
  }

  @Test
  void anotherCursorOrPartitionKeepsTheSurrogateKeys() {
    String target = "targets: {t: {strategy: mirror, surrogate_key: sk}}";
    project.fileRoute("t", WIDE + "extract: full\ndeletes: {max_shrink: 100%}\n" + target);
    drop(1, "eu,A,5", "eu,B,1");
    drop(2, "us,A,1");
    drop(3, "eu,A,2");
    project.run();
    project.fileRoute("t", WIDE + "extract: partition\npartition_by: [shop]\n" + target);
    rekey(0);
    project.assertRows("select sk, shop, sku, n from t order by 1", "1|eu|A|2", "3|us|A|1");
    project.fileRoute(
        "t",
        WIDE
            + "extract: partition\npartition_by: [shop]\nincremental: {cursor_field: n}\n"
            + target);
    rekey(0);
    project.assertRows("select sk, shop, sku, n from t order by 1", "1|eu|A|5", "3|us|A|1");
  }

  @Test
  void aFailureChangesNothing() {
    project.fileRoute("t", NARROW);
    drop(1, "eu,A,1", "us,A,2");
    drop(2, ",B,1");
    project.expect(3, "run");
    String stored =
        "select _seq, _key from psa.t union all select id, reason from pannier.queue order by 1, 2";
    List<String> before = project.rows(stored);
    project.fileRoute("t", WIDE);
    assertThat(rekey(1)).contains("no record of 2025-01-02.csv");
    assertThat(project.rows(stored)).isEqualTo(before);
    project.fileRoute("t", NARROW);
    project.run();
  }

  @Test
  void anApiSaysWhatIsInDoubtAndItsDetailsFollow() {
    try (TestApi api = new TestApi()) {
      String stock =
          "source: {http: {url: '" + api.url() + "/stock'}}\ntargets: {t: {strategy: mirror}}\n";
      String notes =
          "parent: t\nsource: {http: {url: '"
              + api.url()
              + "/notes/{parent.shop}/{parent.sku}'}}\n";
      String both = "{'shop': 'eu', 'sku': 'A', 'n': 1}, {'shop': 'us', 'sku': 'A', 'n': 1e3}";
      api.on(
          "/stock",
          asked ->
              TestApi.json(
                  "[%s, {'shop': 'eu', 'sku': 'B', 'n': 3}, {'shop': 'us', 'sku': 'B', 'n': 4}]",
                  both));
      api.on(
          "/notes",
          asked ->
              TestApi.json(
                  "[{'no': 1, 'lang': 'de', 'of': '%1$s'}, {'no': 1, 'lang': 'en', 'of': '%1$s'}]",
                  asked.path()));
      project.route("t", NARROW + stock);
      project.route("notes", "primary_key: ['no']\n" + notes);
      project.expect(3, "run");
      api.on("/stock", asked -> TestApi.json("[%s]", both));
      project.run();

      project.route("notes", "primary_key: ['no', lang]\n" + notes);
      project.expect(0, "rekey", "notes", "--yes");
      project.assertRows("select parent_sku, lang from notes order by 2", "A|de", "A|en");

      project.route("t", WIDE + stock);
      assertThat(rekey(3)).contains(DOUBT, "next run reads all");
      project.assertRows("select shop, sku from t order by 1", "eu|A", "us|A");
      project.assertRows(
          "select parent_shop, parent_sku, lang from notes order by 3", "us|A|de", "us|A|en");
      project.run();
      project.assertRows(
          "select route, changed, deleted from pannier.runs order by run_id desc limit 2",
          "notes|2|0",
          "t|0|0");
      project.assertRows(
          "select parent_shop, count(*) from notes group by 1 order by 1", "eu|2", "us|2");
    }
  }

  @Test
  void aListsDeletionsReachTheNewKeysAndANewCursorStartsAfresh() {
    try (TestApi api = new TestApi()) {
      String stock =
          "source: {http: {url: '%1$s/stock', params: {since: '{since}'}}}\ndeletes: {keys: {http: {url: '%1$s/ids'}}}\n"
              .formatted(api.url());
      String record = "{'shop': 'eu', 'sku': '%s', 'n': %d, 'at': '2025-01-01'}";
      api.on("/stock", asked -> TestApi.json("[" + record + ", " + record + "]", "A", 1, "B", 2));
      api.on("/ids", asked -> TestApi.json("[" + record + ", " + record + "]", "A", 1, "B", 2));
      project.route("t", NARROW + stock + "incremental: {cursor_field: n}");
      project.run();
      api.on("/ids", asked -> TestApi.json("[" + record + "]", "A", 1));
      project.run();
      project.route("t", WIDE + stock + "incremental: {cursor_field: n}");
      rekey(0);
      project.assertRows("select sku from t", "A");

      project.route("t", WIDE + stock + "incremental: {cursor_field: at}");
      rekey(3);
      project.assertRows("select sku from t", "A");
      api.take();
      project.run();
      assertThat(api.take().get(0).query()).doesNotContainKey("since");
    }
  }
}
