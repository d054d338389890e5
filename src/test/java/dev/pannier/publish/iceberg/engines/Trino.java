package dev.pannier.publish.iceberg.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.awaitility.Awaitility;

/**
 * A Trino coordinator, which does no work itself, and a worker. Set up as docs/publishing.md says.
 */
final class Trino implements QueryEngine {
  private final List<Process> nodes = new ArrayList<>();
  private final List<Path> logs = new ArrayList<>();
  private final int port = Ports.reserve();

  /** Starts both nodes, from the folder that has Trino's `lib` and `plugin`. */
  Trino(Path program, Path home, String warehouseUrl, Path lake) throws IOException {
    Path plugins = Files.createDirectories(home.resolve("plugin"));
    Files.createSymbolicLink(plugins.resolve("iceberg"), program.resolve("plugin/iceberg"));
    String catalog =
        """
        connector.name=iceberg
        iceberg.catalog.type=jdbc
        iceberg.jdbc-catalog.catalog-name=pannier
        iceberg.jdbc-catalog.driver-class=org.postgresql.Driver
        iceberg.jdbc-catalog.connection-url=%s
        iceberg.jdbc-catalog.connection-user=postgres
        iceberg.jdbc-catalog.default-warehouse-dir=%s
        iceberg.expire_snapshots.min-retention=0s
        """
            .formatted(warehouseUrl, lake);

    start(
        program,
        home.resolve("coordinator"),
        catalog,
        "coordinator=true\nnode-scheduler.include-coordinator=false",
        port);
    start(program, home.resolve("worker"), catalog, "coordinator=false", Ports.reserve());
  }

  private void start(Path program, Path home, String catalog, String role, int ownPort)
      throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve("etc/catalog")).resolve("lake.properties"), catalog);
    Path settings =
        Files.writeString(
            home.resolve("etc/config.properties"),
            """
            %s
            http-server.http.port=%d
            http-server.log.enabled=false
            discovery.uri=http://127.0.0.1:%d
            node.environment=test
            node.id=%s
            node.bind-ip=127.0.0.1
            node.internal-address=127.0.0.1
            plugin.dir=%s
            """
                .formatted(role, ownPort, port, home.getFileName(), home.resolveSibling("plugin")));

    Path log = home.resolve("log");
    logs.add(log);
    nodes.add(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1500m",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-Dfile.encoding=UTF-8",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=" + settings,
                "-cp",
                program.resolve("lib") + "/*",
                "io.trino.server.TrinoServer")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start());
  }

  void awaitStart() {
    Awaitility.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(2))
        .ignoreException(IllegalStateException.class)
        .failFast(
            () -> {
              for (int node = 0; node < nodes.size(); node++) {
                assertThat(nodes.get(node).isAlive()).as(Files.readString(logs.get(node))).isTrue();
              }
            })
        .untilAsserted(
            () ->
                assertThat(rows("select node_id from system.runtime.nodes where state = 'active'"))
                    .containsExactlyInAnyOrder("coordinator", "worker"));
  }

  String url() {
    return "jdbc:trino://127.0.0.1:" + port + "/lake/pannier";
  }

  @Override
  public List<String> rows(String sql) {
    List<String> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url(), "test", null);
        Statement statement = connection.createStatement()) {
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    } catch (SQLException e) {
      throw new IllegalStateException(sql + ": " + e.getMessage(), e);
    }
    return rows;
  }

  @Override
  public String iso(String instant) {
    return "to_iso8601(" + instant + ")";
  }

  @Override
  public String instant(String iso) {
    return "timestamp '" + iso.replace('T', ' ').replace("Z", " UTC") + "'";
  }

  @Override
  public void close() {
    nodes.forEach(node -> node.destroyForcibly().onExit().join());
  }

  @Override
  public String toString() {
    return "Trino";
  }
}
