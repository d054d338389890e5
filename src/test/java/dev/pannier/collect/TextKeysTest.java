package dev.pannier.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TextKeysTest {
  @TempDir Path folder;
  private TestProject project;
  private int files;

  private void deliver(String route, String json) {
    project.drop(route, ++files + ".json", json.replace('\'', '"'));
  }

  @ParameterizedTest
  @EnumSource
  void keysPartitionsAndReferencesAreComparedAsWritten(TestWarehouse warehouse) {
    project = new TestProject(folder, warehouse);
    project.fileRoute(
        "dim",
        """
        primary_key: id
        extract: partition
        partition_by: p
        targets: {dim: {strategy: mirror, surrogate_key: sk}}
        """);
    project.fileRoute(
        "fact",
        "primary_key: n\ntargets: {fact: {lookups: {sk: {target: dim, match: {ref: id}}}}}");
    deliver("dim", "[{'id': '1', 'p': '1'}, {'id': 'true', 'p': '1'}, {'id': 'a', 'p': '1'}]");
    deliver("fact", "[{'n': 1, 'ref': '1.0'}]");
    project.run();
    project.assertRows("select state from pannier.queue", "waiting");
    deliver(
        "dim", "[{'id': '1.0', 'p': '1.0'}, {'id': 'True', 'p': '1.0'}, {'id': 'a ', 'p': '1.0'}]");
    project.run();
    project.assertRows("select id from dim order by sk", "1", "true", "a", "1.0", "True", "a ");
    project.assertRows("select id from fact join dim using (sk)", "1.0");
  }

  @ParameterizedTest
  @EnumSource
  void aListMayTypeTheKeyOtherwise(TestWarehouse warehouse) {
    project = new TestProject(folder, warehouse);
    try (TestApi api = new TestApi()) {
      listed(api, "numbers", "[{'id': 7}, {'id': 8}, {'id': 9}]", "['7.0', '8']", "[' 8']");
      listed(api, "texts", "[{'id': '7.0'}, {'id': '8.00'}, {'id': '9'}]", "[7, 8]", "[8]");
      listed(api, "both", "[{'id': '1'}, {'id': '2'}, {'id': '2.0'}]", "['1', '2.0']", "['1.0']");
      project.run();
    }
    // The list is read after the feed, and brings back what that deleted.
    String changes = "select _key, _change from psa.%s where _seq > 3 order by _seq";
    project.assertRows(changes.formatted("numbers"), "8|deleted", "8|restored", "9|deleted");
    project.assertRows(changes.formatted("texts"), "8.00|deleted", "8.00|restored", "9|deleted");
    project.assertRows("select id from \"both\" order by 1", "1", "2.0");
  }

  private void listed(TestApi api, String route, String records, String keys, String feed) {
    api.on("/" + route + "/keys", asked -> TestApi.json(keys));
    api.on("/" + route + "/feed", asked -> TestApi.json(feed));
    project.fileRoute(
        route,
        "primary_key: id\ndeletes: {keys: {http: {url: '%1$s/keys'}}, feed: {http: {url: '%1$s/feed'}}}"
            .formatted(api.url() + "/" + route));
    deliver(route, records);
  }

  @Test
  void aDatabaseSaysWhichColumnsAreText() {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.expect(
        0,
        "sql",
        "create table versions as select * from (values ('1'), ('1.0')) v (id), (select timestamp"
            + " '2026-01-31' as day)");
    project.route("t", "source: {jdbc: {query: 'select * from versions'}}\nprimary_key: [id, day]");
    project.run();
    project.assertRows(
        "select _key from psa.t order by length(_key)",
        "[\"1\",\"2026-01-31\"]",
        "[\"1.0\",\"2026-01-31\"]");
  }

  @ParameterizedTest
  @EnumSource
  void whatFormat1TookForOneRecordComesApart(TestWarehouse warehouse) {
    project = new TestProject(folder, warehouse);
    String yaml =
        """
        primary_key: id
        extract: partition
        partition_by: p
        targets: {t: {strategy: scd2, surrogate_key: sk}}
        """;
    project.fileRoute("t", yaml);
    deliver("t", "[{'id': '1', 'p': '5', 'v': 'a'}, {'id': '7', 'p': '6', 'v': 'c'}]");
    deliver("t", "[{'id': '1', 'p': '5', 'v': 'b'}]");
    project.run();
    project.expect(
        0,
        "sql",
        """
        update psa.t set _record = '{"id":"1.0","p":"5","v":"b"}' where _seq = 3;
        update psa.t set _record = '{"id":"7.0","p":"6","v":"c"}' where _seq = 2;
        update t set id = id || '.0' where sk > 1;
        update pannier.extracts set spelling = replace(spelling, '"edition":2,', '');
        delete from pannier.marks where name = 'former_identities'\
        """);
    assertThat(project.expect(0, "explain", "t", "7.0")).contains("1.json");
    project.expect(2, "explain", "t", "7");

    String all =
        "[{'id': '1', 'p': '5', 'v': 'a'}, {'id': '1.0', 'p': '5', 'v': 'b'}, {'id': '7.0', 'p':"
            + " '6', 'v': 'c'}]";
    String current = "select sk, id, v from t where _is_current order by sk";
    deliver("t", all);
    project.run();
    project.assertRows(current, "2|7.0|c", "3|1.0|b", "4|1|a");

    // The translation is worked out anew after a mask has changed the records.
    project.expect(
        0,
        "sql",
        "drop table pannier_keys.\"t#former\"; delete from pannier.marks where name ="
            + " 'former_identities'");
    deliver("t", all);
    project.run();
    project.expect(0, "erase", "t", "--key", "1.0", "--yes");
    deliver("t", all);
    project.run();
    project.assertRows(current, "2|7.0|c", "4|1|a");
    project.assertRows("select count(*) from psa.t", "2");
  }
}
