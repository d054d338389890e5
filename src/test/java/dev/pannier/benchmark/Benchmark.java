package dev.pannier.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pannier.app.Engine;
import dev.pannier.app.Job;
import dev.pannier.app.Publishing;
import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.record.Progress;
import dev.pannier.state.RunStatus;
import dev.pannier.status.RunResult;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whole-process times against baselines from the same run, written to target/benchmark.md. It is no
 * part of the build: run `mvn test -Dtest=Benchmark`, or `-Dtest=Benchmark#name` for one row. It
 * fails only if what was loaded is wrong.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
class Benchmark {
  private static final int MILLION = 1_000_000;
  private static final int ROUNDS = 5;
  private static final List<String> RATIOS =
      new ArrayList<>(
          List.of("| Work | Seconds | Against | Seconds | Ratio |", "|---|--:|---|--:|--:|"));
  private static final List<String> STRATEGIES =
      new ArrayList<>(
          List.of("| Warehouse | Strategy | 1% changed | 100% changed |", "|---|---|--:|--:|"));
  private static EmbeddedPostgres postgres;
  private static int databases;

  @TempDir Path scratch;

  @BeforeAll
  static void prepare() throws Exception {
    Timed.run(Map.of(), "./pannier", "--version");
    // Zonky turns both this and fsync off. Commits are to wait for the log, as they usually do.
    postgres = EmbeddedPostgres.builder().setServerConfig("synchronous_commit", "on").start();
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    postgres.close();
  }

  /** After each measurement, so that a run that is stopped keeps what it has. */
  @AfterEach
  void report() throws IOException {
    Files.writeString(
        Path.of("target/benchmark.md"),
        String.join("\n", RATIOS) + "\n\n" + String.join("\n", STRATEGIES) + "\n");
  }

  private static String newDatabase() throws SQLException {
    try (Connection connection = postgres.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("create database bench" + ++databases);
    }
    return "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/bench" + databases;
  }

  private static double median(List<Double> seconds) {
    return seconds.stream().sorted().toList().get(seconds.size() / 2);
  }

  private static void ratio(String work, List<Double> ours, String against, List<Double> theirs) {
    RATIOS.add(
        String.format(
            Locale.ROOT,
            "| %s | %.2f | %s | %.2f | %.2f× |",
            work,
            median(ours),
            against,
            median(theirs),
            median(ours) / median(theirs)));
  }

  @Test
  void csvIntoDuckDb() throws Exception {
    againstSql(false, "First load of 1M rows of CSV into DuckDB");
  }

  @Test
  void csvIntoDuckDbUntidy() throws Exception {
    againstSql(true, "First load with keys in no order, and an accent in every row");
  }

  private void againstSql(boolean untidy, String work) throws Exception {
    Orders.File file = Orders.write(scratch, MILLION, 0, untidy);
    Orders.File changed = Orders.write(scratch, MILLION, 0.01, untidy);
    String casts =
        Orders.COLUMNS.entrySet().stream()
            .map(column -> column.getKey() + "::" + column.getValue() + " " + column.getKey())
            .collect(joining(", "));
    List<Double> baseline = new ArrayList<>();
    List<Double> first = new ArrayList<>();
    List<Double> again = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      Bench bench = new Bench(scratch, null);
      bench.pannier("status");
      baseline.add(
          bench
              .pannier(
                  "sql",
                  "create temp table s as from read_csv('"
                      + file.path()
                      + "', all_varchar = true);create table kept as select order_id, md5_number(j)"
                      + " h, j from (select order_id, to_json(s)::varchar j from s);create table"
                      + " typed as select "
                      + casts
                      + " from s")
              .seconds());
      first.add(bench.load("t", "", file).seconds());
      bench.verify("t", file.totals());
      again.add(bench.load("t", "", changed).seconds());
      bench.verify("t", changed.totals());
    }
    ratio(work, first, "hand-written SQL that keeps the same history", baseline);
    ratio("The same file again, 1% changed", again, "the same", baseline);
  }

  @Test
  void csvIntoPostgres() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(":", -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "pgloader"))),
        "pgloader is not on the PATH");
    Orders.File file = Orders.write(scratch, MILLION, 0);
    String url = newDatabase();
    Bench bench = new Bench(scratch, url);
    bench.pannier(
        "sql", "create table peer (" + Orders.definitions() + ", primary key (order_id))");
    Path script =
        Files.writeString(
            scratch.resolve("peer.load"),
            "LOAD CSV FROM '"
                + file.path()
                + "' INTO "
                + url.replace("jdbc:postgresql://", "postgresql://postgres@")
                + "?peer WITH skip header = 1, fields terminated by ',';");
    double peer = Timed.run(Map.of(), "pgloader", script.toString()).seconds();
    double ours = bench.load("t", "", file).seconds();
    bench.verify("peer", file.totals());
    bench.verify("t", file.totals());
    ratio(
        "First load of 1M rows into PostgreSQL, with history",
        List.of(ours),
        "pgloader's plain copy",
        List.of(peer));
  }

  @Test
  void deltaIntoALargeTable() throws Exception {
    Orders.File large = Orders.write(scratch, 3 * MILLION, 0);
    Orders.File small = Orders.write(scratch, 30_000, 0);
    for (String url : Arrays.asList(null, newDatabase())) {
      Bench bench = new Bench(scratch, url);
      bench.load("large", "", large);
      bench.load("small", "", small);
      List<Double> intoLarge = new ArrayList<>();
      List<Double> intoSmall = new ArrayList<>();
      for (int round = 1; round <= ROUNDS; round++) {
        Orders.File delta = Orders.write(scratch, 1000, round % 2);
        intoLarge.add(bench.load("large", "", delta).seconds());
        intoSmall.add(bench.load("small", "", delta).seconds());
      }
      bench.verify("large", new Orders.Totals(large.totals().rows(), 1000, large.totals().cents()));
      ratio(
          "1,000 changes into 3M rows, " + (url == null ? "DuckDB" : "PostgreSQL"),
          intoLarge,
          "the same into 30,000",
          intoSmall);
    }
  }

  @Test
  void idList() throws Exception {
    withApi(
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          if (path.equals("/ids")) {
            return IntStream.range(0, 4000).boxed().toList().toString();
          }
          LockSupport.parkNanos(100_000_000);
          return "{\"id\": " + path.substring(1) + "}";
        },
        (bench, url) -> {
          bench.route(
              "t",
              "primary_key: id\nsource: {http: {url: '%1$s/ids', each: {url: '%1$s/{id}', concurrency: 32}}}"
                  .formatted(url));
          ratio(
              "4,000 ID fetches of 100 ms, 32 at a time",
              List.of(bench.pannier("run").seconds()),
              "the API's own waiting",
              List.of(4000 * 0.1 / 32));
          assertThat(bench.value("select count(distinct id) from t")).isEqualTo("4000");
        });
  }

  @Test
  void nothingToDo() throws Exception {
    Bench bench = new Bench(scratch, null);
    bench.load("t", "", Orders.write(scratch, 1000, 0));
    String driver =
        Stream.of(System.getProperty("java.class.path").split(":", -1))
            .filter(jar -> jar.matches(".*duckdb_jdbc-[\\d.]+\\.jar"))
            .findFirst()
            .orElseThrow();
    List<Double> ours = new ArrayList<>();
    List<Double> bare = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      ours.add(bench.pannier("run").seconds());
      bare.add(
          Timed.run(
                  Map.of(),
                  System.getProperty("java.home") + "/bin/java",
                  "-cp",
                  driver + ":target/test-classes",
                  BareDuckDb.class.getName(),
                  bench.folder.resolve("data/warehouse.duckdb").toString())
              .seconds());
    }
    assertThat(
            bench.value("select count(*) from pannier.runs where status = 'ok' and received = 0"))
        .isEqualTo(String.valueOf(ours.size()));
    ratio("A run with nothing to do", ours, "a bare JVM opening the same DuckDB file", bare);
  }

  @Test
  void otherSources() throws Exception {
    Orders.File file = Orders.write(scratch, MILLION, 0);
    Bench files = new Bench(scratch, null);
    List<Double> csv = List.of(files.load("t", "", file).seconds());

    String url = newDatabase();
    new Bench(scratch, url).load("orders", "", file);
    Bench database = new Bench(scratch, null);
    database.route(
        "t",
        "primary_key: order_id\nsource: {jdbc: {url: '"
            + url
            + "', user: postgres, query: 'select "
            + String.join(", ", Orders.COLUMNS.keySet())
            + " from orders'}}");
    ratio(
        "1M rows from PostgreSQL into DuckDB",
        List.of(database.pannier("run").seconds()),
        "the same from CSV",
        csv);
    database.verify("t", file.totals());

    Path json = scratch.resolve("orders.jsonl");
    files.pannier(
        "sql",
        "copy (select "
            + String.join(", ", Orders.COLUMNS.keySet())
            + " from t) to '"
            + json
            + "' (format json)");
    List<String> records = Files.readAllLines(json);
    withApi(
        exchange -> {
          int start = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
          if (start + 1000 < records.size()) {
            exchange.getResponseHeaders().add("Link", "</" + (start + 1000) + ">; rel=\"next\"");
          }
          return records.subList(start, start + 1000).toString();
        },
        (bench, api) -> {
          bench.route("t", "primary_key: order_id\nsource: {http: {url: '" + api + "/0'}}");
          ratio(
              "1M records in 1,000 HTTP pages into DuckDB",
              List.of(bench.pannier("run").seconds()),
              "the same from CSV",
              csv);
          bench.verify("t", file.totals());
        });
  }

  @Test
  void publishingAFirstLoad() throws Exception {
    Orders.File file = Orders.write(scratch, MILLION, 0);
    List<Double> plain = new ArrayList<>();
    List<Double> published = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      plain.add(new Bench(scratch, null).load("t", "", file).seconds());
      Bench bench = Bench.withLake(scratch, "");
      published.add(bench.load("t", "", file).seconds());
      bench.verifyLake("t", file.totals());
    }
    ratio("First load of 1M rows, published to a lake", published, "the same unpublished", plain);
  }

  @Test
  void publishingIntoALargeTable() throws Exception {
    Bench bench = Bench.withLake(scratch, "");
    Map<String, Integer> sizes = Map.of("large", 3 * MILLION, "small", 30_000);
    Map<String, List<Double>> seconds = new HashMap<>();
    for (String route : sizes.keySet()) {
      int rows = sizes.get(route);
      Orders.File file = Orders.write(scratch, rows, 0);
      bench.load(route, "", file);
      for (int round = 1; round <= ROUNDS; round++) {
        Orders.File delta = Orders.scattered(file, 1000, round);
        seconds
            .computeIfAbsent(route, any -> new ArrayList<>())
            .add(bench.load(route, "", delta).seconds());
      }
      bench.verifyLake(route, new Orders.Totals(rows, 1000 * ROUNDS, file.totals().cents()));
    }
    ratio(
        "1,000 scattered changes into 3M rows, published to a lake",
        seconds.get("large"),
        "the same into 30,000",
        seconds.get("small"));
  }

  @Test
  void publishingInASmallHeap() throws Exception {
    List<Timed> runs = new ArrayList<>();
    for (int rows : List.of(MILLION, 10 * MILLION)) {
      Orders.File file = Orders.write(scratch, rows, 0);
      Bench bench = Bench.withLake(scratch, "");
      bench.environment.put("JAVA_OPTS", "-Xmx256m");
      bench.load("t", "", file);
      runs.add(bench.pannier("publish", "--full"));
      bench.verifyLake("t", file.totals());
    }
    ratio(
        "Publishing 10M rows to a lake under a 256 MB heap ("
            + runs.get(1).residentMegabytes()
            + " MB resident)",
        List.of(runs.get(1).seconds()),
        "1M rows",
        List.of(runs.get(0).seconds()));
  }

  /**
   * In this process, since starting a thousand would be most of the time. Snapshots expire at once,
   * as they would in a week.
   */
  @Test
  void publishingOften() throws Exception {
    Bench bench = Bench.withLake(scratch, ", keep_snapshots: 1s");
    Orders.File file = Orders.write(scratch, 30_000, 0);
    bench.load("t", "", file);
    List<Double> seconds = new ArrayList<>();
    List<String> sizes = new ArrayList<>();
    try (Engine engine = new Engine(Project.read(bench.folder, Map.of()), Progress.SILENT)) {
      for (int round = 1; round <= 1000; round++) {
        bench.drop("t", Orders.scattered(file, 10, round));
        List<RunResult> runs = engine.run(engine.project().routes(), Job.RUN);
        long start = System.nanoTime();
        assertThat(new Publishing(engine).after(runs))
            .allMatch(run -> run.status() == RunStatus.OK);
        seconds.add((System.nanoTime() - start) / 1e9);
        if (round == 100 || round == 1000) {
          Path lake = bench.folder.resolve("lake");
          sizes.add(
              FileUtils.listFiles(lake.toFile(), null, true).size()
                  + " files, "
                  + FileUtils.sizeOfDirectory(lake.toFile()) / 1024
                  + " KB");
        }
      }
    }
    bench.verifyLake("t", new Orders.Totals(30_000, 10_000, file.totals().cents()));
    ratio(
        "The 1,000th publication of 10 changes (" + sizes.get(1) + ")", seconds.subList(950, 1000),
        "the 100th (" + sizes.get(0) + ")", seconds.subList(50, 100));
  }

  @Test
  void smallHeap() throws Exception {
    List<Timed> runs = new ArrayList<>();
    for (int rows : List.of(MILLION, 10 * MILLION)) {
      Orders.File file = Orders.write(scratch, rows, 0);
      Bench bench = new Bench(scratch, null);
      bench.environment.put("JAVA_OPTS", "-Xmx256m");
      runs.add(bench.load("t", "", file));
      bench.verify("t", file.totals());
    }
    ratio(
        "10M rows under a 256 MB heap (" + runs.get(1).residentMegabytes() + " MB resident)",
        List.of(runs.get(1).seconds()),
        "1M rows",
        List.of(runs.get(0).seconds()));
  }

  /** Each figure is the time of a target's own steps, from the run log. */
  @Test
  void strategies() throws Exception {
    int rows = 300_000;
    List<Orders.File> files =
        List.of(
            Orders.write(scratch, rows, 0),
            Orders.write(scratch, rows, 0.01),
            Orders.write(scratch, rows, 1));
    String targets =
        Stream.of(Strategy.values())
            .map(strategy -> "t_%1$s: {strategy: %1$s}".formatted(strategy.written()))
            .collect(joining(", ", "extract: full\ntargets: {", "}"))
            .replace("strategy: snapshot", "strategy: snapshot, period: run");
    for (String url : Arrays.asList(null, newDatabase())) {
      Bench bench = new Bench(scratch, url);
      for (Orders.File file : files) {
        bench.load("t", targets, file);
      }
      for (String table :
          List.of(
              "t_append_latest",
              "t_upsert",
              "t_mirror",
              "t_replace",
              "t_truncate",
              "t_scd2 where _is_current",
              "t_snapshot where _snapshot_at = (select max(_snapshot_at) from t_snapshot)")) {
        bench.verify(table, files.get(2).totals());
      }
      bench.verify("t_append_new", files.get(0).totals());
      for (Strategy strategy : Strategy.values()) {
        String[] millis =
            bench
                .value(
                    "select sum(millis) filter (where run_id = 2), sum(millis) filter (where run_id"
                        + " = 3) from pannier.steps where target = 't_"
                        + strategy.written()
                        + "'")
                .split(",", -1);
        STRATEGIES.add(
            String.format(
                Locale.ROOT,
                "| %s | `%s` | %.2f | %.2f |",
                url == null ? "DuckDB" : "PostgreSQL",
                strategy.written(),
                Long.parseLong(millis[0]) / 1e3,
                Long.parseLong(millis[1]) / 1e3));
      }
    }
  }

  private interface Trial {
    void run(Bench bench, String url) throws Exception;
  }

  private void withApi(Function<HttpExchange, String> answer, Trial trial) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    ExecutorService threads = Executors.newCachedThreadPool();
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = answer.apply(exchange).getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          try (exchange) {
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    try {
      trial.run(new Bench(scratch, null), "http://localhost:" + server.getAddress().getPort());
    } finally {
      server.stop(0);
      threads.shutdown();
    }
  }
}
