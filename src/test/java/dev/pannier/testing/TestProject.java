package dev.pannier.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.cli.Pannier;
import dev.pannier.io.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scratch project, driven through the real command line inside the test's JVM. */
public final class TestProject {
  /** What a command printed, and its exit code. */
  public record Outcome(int exit, String out, String err) {
    public String said() {
      return out + err;
    }
  }

  private final Path folder;
  private final String warehouseSettings;
  private final Map<String, String> environment = new HashMap<>();
  private int drops;

  public TestProject(Path folder, TestWarehouse warehouse) {
    this.folder = folder;
    this.warehouseSettings = warehouse.settings();
    configure("");
  }

  public Path folder() {
    return folder;
  }

  /** The variables that commands see. */
  public Map<String, String> environment() {
    return environment;
  }

  /** Writes `config/pannier.yaml`: these lines, and the warehouse. */
  public void configure(String yaml) {
    write("config/pannier.yaml", warehouseSettings + yaml);
  }

  public void route(String name, String yaml) {
    write("routes/" + name + ".yaml", yaml);
  }

  /**
   * A route on the folder `inbox/<name>` whose files are read at once, with these further lines.
   */
  public void fileRoute(String name, String yaml) {
    fileRoute(name, "", yaml);
  }

  /** The same, with options for the source, such as `as_of: yyyy-MM-dd`. */
  public void fileRoute(String name, String options, String yaml) {
    write("inbox/" + name + "/.keep", "");
    route(
        name,
        "source: {file: {dir: inbox/"
            + name
            + (options.contains("settle:") ? "" : ", settle: 0s")
            + (options.isEmpty() ? "" : ", " + options)
            + "}}\n"
            + yaml);
  }

  public Path write(String path, String text) {
    return write(path, text.getBytes(UTF_8));
  }

  public Path write(String path, byte[] bytes) {
    try {
      Path file = folder.resolve(path);
      Files.createDirectories(file.getParent());
      return Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path drop(String route, String name, String text) {
    return drop(route, name, text.getBytes(UTF_8));
  }

  /** Delivers a whole file, which is newer than the one before. */
  public Path drop(String route, String name, byte[] bytes) {
    try {
      Path part = write("inbox/" + route + "/.part", bytes);
      Files.setLastModifiedTime(
          part, FileTime.from(Instant.now().minus(Duration.ofDays(1)).plusSeconds(++drops)));
      return Files.move(part, part.resolveSibling(name), StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Outcome call(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all =
        Stream.concat(Stream.of("-C", folder.toString()), Stream.of(arguments))
            .toArray(String[]::new);
    int exit = Pannier.execute(all, environment, new PrintWriter(out), new PrintWriter(err), false);
    return new Outcome(exit, out.toString(), err.toString());
  }

  /** Runs a command that must end with this exit code, and returns all that it printed. */
  public String expect(int exit, String... arguments) {
    Outcome outcome = call(arguments);
    assertThat(outcome.exit())
        .as("exit code of pannier %s%n%s", String.join(" ", arguments), outcome.said())
        .isEqualTo(exit);
    return outcome.said();
  }

  /** `pannier run`, which must succeed. */
  public String run() {
    return expect(0, "run");
  }

  public JsonNode records(String query) {
    Outcome outcome = call("sql", query, "--format", "json");
    assertThat(outcome.exit()).as("exit code of %s%n%s", query, outcome.err()).isZero();
    return Json.parse(outcome.out());
  }

  /** A query's rows, each as its values with `|` between them. Numbers have no trailing zeros. */
  public List<String> rows(String query) {
    return records(query)
        .valueStream()
        .map(row -> row.valueStream().map(TestProject::text).collect(joining("|")))
        .toList();
  }

  private static String text(JsonNode value) {
    if (value.isNumber()) {
      return value.decimalValue().stripTrailingZeros().toPlainString();
    }
    return value.isTextual() ? value.textValue() : value.toString();
  }

  public void assertRows(String query, String... expected) {
    assertThat(rows(query)).as(query).containsExactly(expected);
  }

  /** Every row of every table, Pannier's own too. */
  public String everything() {
    return String.join(
        "\n",
        rows(
            rows(
                    "select table_schema || '\".\"' || table_name from information_schema.tables"
                        + " where table_type = 'BASE TABLE' and table_schema not in ('pg_catalog',"
                        + " 'information_schema')")
                .stream()
                .map(table -> "select cast(r as text) from \"" + table + "\" r")
                .collect(joining(" union all "))));
  }
}
