package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.record.RawRecord;
import dev.pannier.record.RecordParser;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class Format1IdentitiesTest {
  private static final String DECOMPOSED = "Zoe\u0308\u00a0Lee";
  private static final String COMPOSED = "Zo\u00eb Lee";
  private static final String COUNTS =
      "select (select count(*) from psa.people), count(*) from psa.feed";

  @TempDir Path folder;
  private TestProject project;
  private int files;

  @ParameterizedTest
  @EnumSource
  void whatFormat1StoredIsKnownInEveryForm(TestWarehouse warehouse) throws SQLException {
    String url =
        warehouse == TestWarehouse.POSTGRES
            ? Postgres.newDatabase() + "?user=postgres"
            : "jdbc:duckdb:" + folder.resolve("old.duckdb");
    try (TestApi api = new TestApi()) {
      project = new TestProject(folder, TestWarehouse.DUCKDB);
      project.write("config/pannier.yaml", "warehouse: {url: '" + url + "'}");
      project.fileRoute("people", "primary_key: id\nextract: partition\npartition_by: team");
      project.route("feed", "source: {http: {url: '" + api.url() + "/feed'}}");
      deliver(api, DECOMPOSED, "=\"007\"");
      storeAsFormat1(url);

      deliver(api, COMPOSED, "007");
      deliver(api, DECOMPOSED, "=\"007\"");
      project.assertRows(COUNTS, "1|1");

      deliver(api, COMPOSED, "008");
      project.assertRows(
          "select _key, _change from psa.people order by _seq",
          DECOMPOSED + "|new",
          DECOMPOSED + "|changed");
      project.assertRows("select id, code from people", COMPOSED + "|008");
    }
  }

  private void deliver(TestApi api, String name, String code) {
    api.on("/feed", asked -> TestApi.json("[{'name': '%s'}]", name));
    project.drop(
        "people", ++files + ".csv", "id,team,code\n%1$s,%1$s,%2$s\n".formatted(name, code));
    project.run();
  }

  /** Takes the keys, scopes and hashes from the texts as they came, as that format did. */
  private static void storeAsFormat1(String url) throws SQLException {
    String person =
        "{\"id\":\"%1$s\",\"team\":\"%1$s\",\"code\":\"=\\\"007\\\"\"}".formatted(DECOMPOSED);
    String entry = "{\"name\":\"%s\"}".formatted(DECOMPOSED);
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String schema : List.of("psa", "pannier_keys")) {
        statement.execute(
            "update %s.people set _key = '%s', _scope = '%2$s', _hash = %d"
                .formatted(schema, DECOMPOSED, hash(0, person, "id")));
        statement.execute(
            "update %s.feed set _key = '%s#1', _hash = %d"
                .formatted(schema, KeyText.hex(hash(0, entry), hash(1, entry)), hash(0, entry)));
      }
      statement.execute("update psa.people set _record = '%s'".formatted(person));
      statement.execute("update people set _key = '%s'".formatted(DECOMPOSED));
      statement.execute(
          "update pannier.extracts set spelling = replace(spelling, '\"edition\":2,', '')");
    }
  }

  private static long hash(long seed, String json, String... key) {
    RawRecord record = new RecordParser().parse(json.getBytes(UTF_8)).record();
    return new ContentHash(seed, null, List.of(key)).of(record);
  }
}
