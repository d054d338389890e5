package dev.pannier.testing;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project on DuckDB and an API, both new for each test. */
public abstract class ApiFixture {
  protected static final String QUICK = "retry: {attempts: 2, backoff: 1ms}";

  protected final TestApi api = new TestApi();
  protected TestProject project;

  protected TestWarehouse warehouse() {
    return TestWarehouse.DUCKDB;
  }

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, warehouse());
  }

  @AfterEach
  void stopApi() {
    api.close();
  }

  /** Writes a route, in which `API` stands for the server's address. */
  protected void route(String name, String yaml) {
    project.route(name, yaml.replace("API", api.url()));
  }

  /** A route keyed by `id` on the path of its own name, with these options for the request. */
  protected void keyed(String name, String options, String... lines) {
    route(
        name,
        "source: {http: {url: 'API/%s', %s, %s}}\nprimary_key: id\n%s"
            .formatted(name, QUICK, options, String.join("\n", lines)));
  }

  /** The error of each route's last run, or "ok". */
  protected Map<String, String> outcomes() {
    Map<String, String> outcomes = new HashMap<>();
    project
        .records("select route, coalesce(error, status) as said from pannier.runs order by run_id")
        .forEach(run -> outcomes.put(run.get("route").asText(), run.get("said").asText()));
    return outcomes;
  }
}
