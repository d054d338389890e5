package dev.pannier.source.camel;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.MessageBodies;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Ports;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CamelSourceTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
  }

  /** Feeds a route from a folder, where a file's fate shows whether its call was acknowledged. */
  private void feed(String route, String yaml) {
    project.route(route, "source: camel\n" + yaml);
    project.write(
        "routes/" + route + "-feed.camel.yaml",
        """
        - from:
            uri: "file:inbox/%1$s?initialDelay=0&sortBy=file:name&move=done&moveFailed=refused"
            steps:
              - to: pannier:%1$s
        """
            .formatted(route));
  }

  @Test
  void eachCallIsAnExtractAndABadOneStopsNoOther() {
    feed("keyed", "primary_key: id\nexpect: {max_rows: 3, on_miss: fail}");
    feed("keyless", "");
    project.drop(
        "keyed", "1", "[{\"id\": 1, \"v\": 1}, {\"id\": 1, \"v\": 2}, {\"id\": 2, \"v\": 1}]");
    project.drop("keyed", "2", "{\"id\": 2, ");
    project.drop("keyed", "3", "{\"v\": 7}");
    project.drop("keyed", "4", "[{\"id\": 5}, {\"id\": 6}, {\"id\": 7}, {\"id\": 8}]");
    project.drop("keyed", "5", "{\"id\": 2, \"v\": 12345678901234567890.10}");
    project.drop("keyless", "1", "[{\"v\": 1}, {\"v\": 1}]");
    project.drop("keyless", "2", "[{\"v\": 1}, {\"v\": 1}]");
    try (Serving serving = new Serving(project)) {
      until(
          () ->
              project.assertRows(
                  "select id, v from keyed order by id", "1|2", "2|12345678901234567890.1"));
      until(() -> project.assertRows("select count(*) from keyless", "4"));
    }
    project.assertRows("select count(*) from pannier.queue where state = 'dead'", "3");
    assertThat(project.folder().resolve("inbox/keyed/done").toFile().list())
        .containsExactlyInAnyOrder("1", "2", "3", "5");
    assertThat(project.folder().resolve("inbox/keyed/refused/4")).exists();
  }

  @Test
  void streamsThatNeverPauseLeaveRoomForOtherCommandsAndStopWithoutAGap() {
    for (String route : List.of("a", "b", "c", "d")) {
      project.route(route, "source: camel");
      project.write(
          "routes/" + route + "-feed.camel.yaml",
"""
- from:
    uri: "timer:%1$s?delay=0&period=1&includeMetadata=true"
    steps:
      - setBody: {simple: '{"n": ${exchangeProperty.CamelTimerCounter} }'}
      - to: pannier:%1$s
"""
              .formatted(route));
    }
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select count(*) > 10 from psa.a", "true"));
    }
    project.assertRows("select count(*) = max(n) from a", "true");
  }

  @Test
  void recordsThatWaitTogetherShareACommitAndEachCounts() {
    project.route("t", "source: camel");
    project.write(
        "routes/feed.camel.yaml",
        """
        - from:
            uri: "timer:once?repeatCount=1&delay=0"
            steps:
              - setBody: {constant: '%s'}
              - split:
                  tokenize: ";"
                  parallelProcessing: true
                  steps:
                    - to: pannier:t
        """
            .formatted(String.join(";", Collections.nCopies(100, "{\"v\": 1}"))));
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select count(*) from t", "100"));
    }
    project.assertRows("select count(*) < 100 from pannier.extracts", "true");
  }

  @Test
  void anArrayLargerThanAnyRecordIsStreamed() {
    feed("t", "");
    String record = "{\"v\": \"" + "x".repeat(1 << 20) + "\"}";
    project.drop("t", "1", "[" + String.join(",", Collections.nCopies(17, record)) + "]");
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select count(*) from psa.t", "17"));
    }
  }

  @Test
  void nothingIsAcknowledgedWhileTheWarehouseIsDown() {
    project.configure(
        Serving.SERVER
            + "warehouse: {url: 'jdbc:postgresql://127.0.0.1:"
            + Ports.reserve()
            + "/dw'}");
    feed("t", "");
    project.drop("t", "1", "{\"v\": 1}");
    try (Serving serving = new Serving(project)) {
      until(() -> assertThat(project.folder().resolve("inbox/t/refused/1")).exists());
    }
  }

  private void feedWithAlerts(Endpoint hook, String camelYaml) {
    project.configure(Serving.SERVER + hook.asWebhook());
    project.route("t", "source: camel");
    project.write("routes/feed.camel.yaml", camelYaml);
  }

  @Test
  void aStepThatFailsIsAnnouncedAndUnmarshallingKeepsEveryDigit() {
    try (Endpoint hook = new Endpoint()) {
      feedWithAlerts(
          hook,
          """
          - from:
              uri: "file:inbox/t?initialDelay=0&moveFailed=refused"
              steps:
                - unmarshal: {json: {}}
                - to: pannier:t
          """);
      project.drop("t", "1", "{\"v\": privatevalue}");
      try (Serving serving = new Serving(project)) {
        until(() -> assertThat(hook.alerts()).containsExactly("t failed upstream"));
        assertThat(hook.bodies().get(0))
            .contains("routes/feed.camel.yaml")
            .doesNotContain("privatevalue");
        project.drop("t", "2", "[{\"v\": 12345678901234567890.123456789}]");
        until(() -> project.assertRows("select v from t", "12345678901234567890.123456789"));
        until(
            () ->
                assertThat(hook.alerts())
                    .containsExactly("t failed upstream", "t recovered upstream"));
      }
    }
  }

  @Test
  void aSourceThatCannotBePolledIsAnnounced() {
    try (Endpoint hook = new Endpoint()) {
      feedWithAlerts(
          hook,
          """
          - from:
              uri: "file:inbox/t?initialDelay=0&autoCreate=false&directoryMustExist=true"
              steps:
                - to: pannier:t
          """);
      try (Serving serving = new Serving(project)) {
        until(() -> assertThat(hook.alerts()).containsExactly("t failed upstream"));
        project.write("inbox/t/.keep", "");
        until(
            () ->
                assertThat(hook.alerts())
                    .containsExactly("t failed upstream", "t recovered upstream"));
      }
    }
  }

  @Test
  void checkFindsMistakesInCamelFilesAndStartsNone() {
    feed("t", "");
    Path file = project.drop("t", "1", "{\"v\": 1}");
    project.expect(0, "check");
    assertThat(file).exists();
    project.write(
        "routes/x.camel.yaml", "- from:\n    uri: timer:x\n    steps:\n      - to: pannier:tt\n");
    assertThat(project.expect(2, "check")).contains("routes/x.camel.yaml", "Did you mean 't'?");
    project.write(
        "routes/x.camel.yaml", "- from:\n    uri: timer:x\n    steps:\n      - too: pannier:t\n");
    assertThat(project.expect(2, "check")).contains("routes/x.camel.yaml:4", "too");
    project.write(
        "routes/x.camel.yaml", "- from:\n    uri: amqp:x\n    steps:\n      - to: pannier:t\n");
    assertThat(project.expect(2, "check")).contains("amqp", "lib/");
  }

  @Test
  void mapsKeepTheirDigitsAndInstants() throws Exception {
    try (CamelContext camel = new DefaultCamelContext()) {
      Instant time = Instant.parse("2026-01-15T10:00:00.123456Z");
      Message message = new DefaultMessage(camel);
      message.setBody(
          List.of(
              new TreeMap<>(
                  Map.of(
                      "a",
                      new BigDecimal("1.10"),
                      "b",
                      time,
                      "c",
                      Timestamp.from(time),
                      "d",
                      java.sql.Date.valueOf("2026-01-15")))));
      assertThat(MessageBodies.asJson(message))
          .hasContent(
              "[{\"a\":1.10,\"b\":\"%s\",\"c\":\"%s\",\"d\":\"2026-01-15\"}]"
                  .formatted(time, time));
    }
  }
}
