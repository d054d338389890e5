package dev.pannier.source.polled;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import org.junit.jupiter.api.Test;

class DeletionListsTest extends ApiFixture {
  @Test
  void aKeyListDeletesRestoresAndReportsForAFileRoute() {
    project.fileRoute(
        "t", "primary_key: [a, b]\ndeletes: {keys: {http: {url: '" + api.url() + "/keys'}}}");
    project.drop("t", "1.csv", "a,b,v\n1,23,p\n12,3,q\n");
    api.on("/keys", r -> json("[[1, 23], {'a': 7, 'b': 7}]"));
    assertThat(project.run()).contains("1 key that was never collected");
    project.assertRows("select v from t", "p");

    api.on("/keys", r -> json("[[1, 23], {'A': '12', 'b': 3.0}]"));
    project.run();
    api.on("/keys", r -> json("[{'other': 1}]"));
    assertThat(project.expect(1, "run")).contains("primary_key");
    api.on("/keys", r -> json("[]"));
    assertThat(project.expect(1, "run")).contains("--allow-deletes");
    project.assertRows("select v from t order by 1", "p", "q");
  }

  @Test
  void aKeyListInheritsCredentialsAndWaitsForItsTurn() {
    api.on("/t", r -> json("[{'id': 1}]"));
    api.on("/keys", r -> r.header("Authorization") == null ? status(401, "") : json("[1]"));
    keyed(
        "t",
        "auth: {type: bearer, token: hush-1}",
        "deletes: {keys: {http: {url: keys}}, every: 1d}");
    project.expect(0, "collect");
    project.expect(0, "collect");
    assertThat(api.takePaths()).containsExactly("/t", "/keys", "/t");
  }

  @Test
  void aFailedFeedKeepsItsRange() {
    keyed(
        "t",
        "params: {from: '{since}'}",
        "incremental: {cursor_field: at, lookback: 0s}",
        "deletes: {feed: {http: {url: gone, params: {from: '{since}'}}}}");
    api.on("/t", r -> json("[{'id': 1, 'at': '2025-01-01T00:00:00Z'}]"));
    api.on("/gone", r -> json("[]"));
    project.run();
    api.on("/t", r -> json("[{'id': 2, 'at': '2025-02-01T00:00:00Z'}]"));
    api.on("/gone", r -> status(500, ""));
    project.expect(1, "run");

    api.on("/gone", r -> json(r.query().get("from").startsWith("2025-01-01") ? "[1]" : "[]"));
    project.run();
    project.assertRows("select id from t", "2");
  }
}
