package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Project;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A command needs only the variables of what it touches. */
class VariablesTest {
  private static final String CONNECTIONS =
      """
      connections:
        shop: {base_url: "${SHOP}", auth: {type: bearer, token: "${SHOP_TOKEN}"}, rate_limit: "${RATE}"}
        erp: {url: "${ERP}", user: "${ERP_USER}", password: "${ERP_PASSWORD}"}
      server: {host: "${LISTEN}", port: "${PORT}", token: "${PAGE_TOKEN}"}
      """;
  private static final String ALERTS =
      """
      alerts:
        - webhook: {url: "${HOOK}"}
        - email: {host: "${SMTP}", port: "${SMTP_PORT}", from: "${FROM}", to: "${TO}"}
      """;

  private final TestApi api = new TestApi();
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    api.on("/", asked -> TestApi.json("[{'id': 1}]"));
  }

  @AfterEach
  void stop() {
    api.close();
  }

  private void routesOfEveryKindWithUnsetVariables() {
    project.route("orders", "source: {http: {connection: shop, url: orders}}\nprimary_key: id");
    project.route(
        "lines",
        "source: {http: {url: 'https://${HOST}:${HOST_PORT}/orders/{parent.id}', timeout:"
            + " '${WAIT}'}}\n"
            + "parent: orders");
    project.route(
        "events",
        """
        schedule: ${WHEN}
        source:
          http:
            url: ${EVENTS}/events?since={since}
            params: {key: "${KEY}"}
            auth: {type: oauth2, token_url: "${ISSUER}", client_id: "${ID}", client_secret: "${SECRET}"}
        incremental: {cursor_field: at, initial_value: "${START}"}
        primary_key: id
        """);
    project.route("parts", "source: {jdbc: {connection: erp, table: '${SCHEMA}.parts'}}");
    project.route("clicks", "source: {kafka: {brokers: '${BROKERS}', topic: '${TOPIC}'}}");
    project.route("north", "source: {file: {dir: '${NORTH}'}}");
    project.route(
        "south", "source: {file: {dir: '${SOUTH}'}}\ntargets: {south: {where: 'id > ${LEAST}'}}");
  }

  @Test
  void otherRoutesVariablesAreNotNeeded() {
    project.configure(CONNECTIONS);
    routesOfEveryKindWithUnsetVariables();
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id\n1\n");

    for (String command : List.of("check", "preview", "run", "collect", "load", "rebuild")) {
      project.expect(0, command, "t");
    }
    project.assertRows("select id from t", "1");
    project.assertRows("select count(*) from pannier.load_status", "8");

    assertThat(project.expect(2, "run", "orders"))
        .contains("config/pannier.yaml:2", "SHOP is not set", "SHOP_TOKEN", "RATE")
        .doesNotContain("ERP", "PORT");
    assertThat(project.expect(2, "load", "south")).contains("LEAST").doesNotContain("SOUTH");
    assertThat(project.expect(2, "preview", "lines")).contains("HOST", "SHOP_TOKEN");
    assertThat(project.expect(2, "prune")).contains("NORTH").doesNotContain("SHOP");
    assertThat(project.expect(2, "serve")).contains("PAGE_TOKEN", "WHEN");
  }

  @Test
  void commandsThatAskNoSourceNeedNoneOfItsVariables() {
    project.route(
        "t",
        "source: {http: {url: '%s', params: {key: '${KEY}'}}}\nprimary_key: id\ntargets: {t: {check: id > 1}}"
            .formatted(api.url()));
    assertThat(project.expect(2, "run")).contains("routes/t.yaml:1", "KEY is not set");
    assertThat(api.take()).isEmpty();

    project.environment().put("KEY", "from-the-environment");
    project.expect(0, "collect");
    project.environment().clear();
    project.expect(3, "load");
    project.route("t", "source: {http: {url: '${URL}'}}\nprimary_key: id");
    project.expect(0, "queue", "retry");
    project.expect(0, "rebuild", "t");
    project.assertRows("select id from t", "1");

    project.configure(ALERTS);
    Stream.of("status", "queue", "prune").forEach(command -> project.expect(0, command));
    assertThat(project.expect(2, "load")).contains("HOOK");
    assertThat(project.expect(2, "queue", "drop")).contains("HOOK");
    assertThat(api.take()).hasSize(1);
  }

  @Test
  void aFetchIsNotRetriedWithoutItsCredential() {
    api.on("/list", asked -> TestApi.json("[1, 2]"));
    api.on("/one/1", asked -> TestApi.json("{'id': 1}"));
    api.on("/one/2", asked -> TestApi.status(400, "{}"));
    project.route(
        "t",
        "source: {http: {url: '%s/list', headers: {X-Key: '${KEY}'}, each: {url: '/one/{id}'}}}\nprimary_key: id"
            .formatted(api.url()));
    project.environment().put("KEY", "from-the-environment");
    project.call("run");
    project.environment().clear();
    api.take();

    assertThat(project.expect(2, "queue", "retry")).contains("KEY is not set");
    assertThat(api.take()).isEmpty();
  }

  @Test
  void anotherRoutesUnsetConnectionStopsNoRun() {
    project.route("other", "source: {http: {connection: '${WHICH}', url: a}}");
    project.fileRoute("t", "");
    project.expect(0, "run", "t");
    assertThat(project.expect(2, "run", "other")).contains("WHICH");
  }

  @Test
  void anOfflineCheckNeedsNothingAndCreatesNothing() throws IOException {
    project.configure(CONNECTIONS + ALERTS);
    routesOfEveryKindWithUnsetVariables();
    project.route("t", "source: {http: {url: '" + api.url() + "'}}\ntargets: {t: {where: id > 1}}");
    project.route("fed", "source: camel");
    project.write(
        "routes/feed.camel.yaml",
        "- from: {uri: 'file:{{env:FEED}}', steps: [{to: 'pannier:fed'}]}");
    List<Path> before = files();

    assertThat(project.expect(0, "check", "--offline")).contains("SHOP_TOKEN", "BROKERS", "FEED");
    String feed = "- from: {uri: 'file:feed', steps: [{to: 'pannier:%s'}]}";
    project.write("routes/feed.camel.yaml", feed.formatted("fde"));
    assertThat(project.expect(2, "check", "--offline")).contains("Did you mean 'fed'");
    project.write("routes/feed.camel.yaml", feed.formatted("fed"));
    project.route("t", "source: {file: {dir: in}}\ntargets: {t: {derive: {doubled: 'n * 2 +'}}}");
    assertThat(project.expect(1, "check", "--offline")).contains("doubled");
    project.configure(
        CONNECTIONS + "warehouse: {url: '${DW}', user: a, password: '${DW_PASSWORD}'}");
    project.expect(0, "check", "--offline");
    assertThat(project.expect(2, "sql", "select 1")).contains("DW_PASSWORD").doesNotContain("SHOP");
    project.route("t", "source: {http: {connection: shop, url: '{sinse}', params: {k: '${KEY}'}}}");
    assertThat(project.expect(2, "check", "--offline")).contains("sinse").doesNotContain("KEY");

    assertThat(files()).isEqualTo(before);
    assertThat(api.take()).isEmpty();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(project.folder())) {
      return files.sorted().toList();
    }
  }

  @Test
  void anEmptyUserOrPasswordIsNone() {
    String login = "user: '${WHO:-}', password: ''";
    project.configure(
        """
        warehouse: {%1$s}
        connections: {erp: {url: "jdbc:postgresql:erp", %1$s}}
        alerts: [{email: {host: localhost, from: a@b, to: c@d, %1$s}}]
        """
            .formatted(login));
    project.route("t", "source: {jdbc: {connection: erp, table: t, " + login + "}}");

    Project read = Project.read(project.folder(), Map.of());

    assertThat(
            List.of(
                read.settings().warehouse(),
                read.settings().connections().get("erp"),
                read.settings().alerts().get(0),
                read.route("t").config().source()))
        .allSatisfy(
            config -> assertThat(config).extracting("user", "password").containsOnlyNulls());
  }
}
