package dev.pannier.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Strategy;
import dev.pannier.testing.LakeReader;
import dev.pannier.testing.Mart;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.TableRows;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.util.Files;

/**
 * Random histories against {@link Model}: inserts, changes and their undoing, deletions and
 * returns, older versions, repeated deliveries, bad values and a late dimension. Wrong files come
 * among them and are undone, and the commands that mend a history follow. A destination must have
 * equal tables all along. For a longer search, raise `jqwik.tries.default`.
 */
abstract class HistoryProperties {
  private static final int KEYS = 12;
  private static final String DATED = "as_of: yyyy-MM-dd";
  private static final String CURSOR = "incremental: {cursor_field: changed}\n";
  private static final String COLUMNS = "f.id, f.n, f.ref, f.changed";

  record History(boolean full, long seed, int files, int dimensionAfter) {}

  abstract TestWarehouse warehouse();

  @Provide
  Arbitrary<History> histories() {
    return Combinators.combine(
            Arbitraries.of(true, false),
            Arbitraries.longs(),
            Arbitraries.integers().between(4, 8),
            Arbitraries.integers().between(0, 3))
        .as(History::new);
  }

  @Property(seed = "20260115", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyStrategyEqualsTheModelHoweverItWasLoaded(@ForAll("histories") History history) {
    java.io.File folder = Files.newTemporaryFolder();
    try {
      TestProject project = new TestProject(folder.toPath(), warehouse());
      Mart mart = new Mart();
      project.configure(destinations(mart, history));
      Model model = play(project, history, mart);
      compare(project, "each", model);
      if (collectUnderWrongKey(project, history)) {
        compare(project, "once", model);
      }
      assertThat(
              project
                  .call(
                      Stream.concat(
                              Stream.of("rebuild"),
                              Stream.of(Strategy.values())
                                  .map(strategy -> "each_" + strategy.written()))
                          .toArray(String[]::new))
                  .exit())
          .isIn(0, 3);
      compare(project, "each", model);
      mend(project, history, mart);
      assertPublished(project, mart);
    } finally {
      Files.delete(folder);
    }
  }

  /** Of the targets that are loaded file by file, half go to a database and a quarter to a lake. */
  private static String destinations(Mart mart, History history) {
    return "destinations: {mart: {%s, tables: [each_waiting, %s]}, lake: {iceberg: {location: lake}, tables: [%s]}}\n"
        .formatted(
            mart.settings(),
            everyNthTarget(2, history.files),
            everyNthTarget(4, history.files + 1));
  }

  private static String everyNthTarget(int step, int first) {
    List<Strategy> all = List.of(Strategy.values());
    return IntStream.range(0, all.size())
        .filter(index -> index % step == first % step)
        .mapToObj(index -> "each_" + all.get(index).written())
        .collect(joining(", "));
  }

  private static void assertPublished(TestProject project, Mart mart) {
    TableRows.assertPublished(
        project, target -> mart.has(target) ? mart.read(target) : LakeReader.rows(project, target));
  }

  private static Model play(TestProject project, History history, Mart mart) {
    // A wrong file brings a field that the right ones lack.
    project.fileRoute(
        "dim", "primary_key: code\nmissing_fields: allow\ntargets: {dim: {surrogate_key: sk}}");
    project.drop("dim", "1.csv", "code\nearly\n");
    List<String> routes = List.of("each", "once");
    routes.forEach(route -> project.fileRoute(route, DATED, configuration(route, history.full)));
    Random random = new Random(history.seed);
    Random mishaps = new Random(history.seed + 1);
    Model model = new Model(history.full);
    List<Model.Line> delivered = new ArrayList<>();
    List<List<String>> wrong = new ArrayList<>();
    int day = 3;
    for (int file = 0; file < history.files; file++) {
      day += random.nextInt(3);
      List<Model.Line> lines = lines(random, day, delivered, history.full);
      model.extract(day, lines);
      String name = Model.day(day) + "_" + "abcdefgh".charAt(file);
      for (String route : routes) {
        project.drop(route, name + ".csv", csv(lines));
      }
      if (mishaps.nextInt(4) == 0) {
        // Later files may repeat its lines, which then leave no row.
        project.drop("each", name + "x.csv", csv(lines(mishaps, day, delivered, history.full)));
        wrong.add(List.of("each", name + "x.csv"));
      }
      if (file == history.dimensionAfter) {
        project.drop("dim", "2.csv", "code\nlate\n");
      } else if (mishaps.nextInt(8) == 0) {
        project.drop("dim", name + ".csv", "code,junk\nlate,%1$d\nearly,%1$d\n".formatted(file));
        wrong.add(List.of("dim", name + ".csv"));
      }
      succeed(project, "run", "dim", "each");
      assertPublished(project, mart);
      while (!wrong.isEmpty() && (file == history.files - 1 || mishaps.nextInt(3) == 0)) {
        List<String> undone = wrong.remove(mishaps.nextInt(wrong.size()));
        succeed(project, "undo", undone.get(0), "--file", undone.get(1), "--yes");
      }
    }
    return model;
  }

  private static String csv(List<Model.Line> lines) {
    return lines.stream()
        .map(Model.Line::csv)
        .collect(joining("\n", "id,n,ref,changed,gone,name\n", "\n"));
  }

  private static String succeed(TestProject project, String... arguments) {
    TestProject.Outcome outcome = project.call(arguments);
    assertThat(outcome.exit()).as("%s%n%s", String.join(" ", arguments), outcome.said()).isIn(0, 3);
    return outcome.said();
  }

  /**
   * Collects all the files at once, under any key, and then gives the route the right one. Returns
   * false if that was done without the files, and has said that the result is in doubt.
   */
  private static boolean collectUnderWrongKey(TestProject project, History history) {
    Random random = new Random(history.seed + 2);
    String key =
        List.of("id", "id, ref", "id, changed", "ref", "n, ref", "").get(random.nextInt(6));
    boolean hasCursor = random.nextBoolean();
    boolean keepsFiles = random.nextBoolean();
    project.fileRoute(
        "once",
        DATED,
        (key.isEmpty() ? "" : "primary_key: [" + key + "]\n")
            + (hasCursor ? CURSOR : "")
            + (history.full || !key.isEmpty() ? deletions(history.full) : ""));
    succeed(project, "collect", "once");
    if (!keepsFiles) {
      Files.delete(project.folder().resolve("inbox/once/archive").toFile());
    }
    project.fileRoute("once", DATED, configuration("once", history.full));
    boolean inDoubt = succeed(project, "rekey", "once", "--yes").contains("cannot be read again");
    assertThat(inDoubt && (keepsFiles || key.isEmpty())).as("needless doubt").isFalse();
    return !inDoubt;
  }

  /** No command changes a table or a surrogate key, but for the rows that it erases. */
  private void mend(TestProject project, History history, Mart mart) {
    Random random = new Random(history.seed + 3);
    List<String> before = targets(project);
    succeed(project, "rename", "each", "renamed");
    succeed(project, "rekey", "renamed", "--yes");
    if (random.nextBoolean()) {
      boolean toServer = warehouse() == TestWarehouse.DUCKDB;
      String url = toServer ? Postgres.newDatabase() : "jdbc:duckdb:data/copy.duckdb";
      succeed(
          project,
          toServer
              ? new String[] {"copy", "--to", url, "--user", "postgres"}
              : new String[] {"copy", "--to", url});
      project.write(
          "config/pannier.yaml",
          destinations(mart, history)
              + "warehouse: {url: '"
              + url
              + (toServer ? "', user: postgres}" : "'}"));
    }
    assertThat(targets(project)).isEqualTo(before);

    int id = 1 + random.nextInt(KEYS);
    for (String route : List.of("renamed", "once")) {
      succeed(project, "erase", route, "--key", String.valueOf(id), "--yes");
    }
    assertThat(project.everything()).doesNotContain(Model.name(id));
    assertThat(targets(project))
        .isEqualTo(before.stream().filter(row -> !row.contains(Model.name(id))).toList());
  }

  /**
   * The rows of the dimension and of the targets that were loaded file by file, alike in either
   * warehouse.
   */
  private static List<String> targets(TestProject project) {
    List<String> queries =
        project.rows(
            """
            select 'select concat_ws(chr(32), ' || chr(39) || table_name || chr(39) || ', '
              || string_agg('cast("' || column_name || '" as text)', ', ' order by column_name) || ') from ' || table_name
            from information_schema.columns where table_schema = current_schema() and (table_name = 'dim' or starts_with(table_name, 'each_'))
            group by table_name\
            """);
    return project.rows(String.join(" union all ", queries)).stream().sorted().toList();
  }

  private static List<Model.Line> lines(
      Random random, int day, List<Model.Line> delivered, boolean full) {
    List<Model.Line> lines = new ArrayList<>();
    for (int id = 1; id <= KEYS; id++) {
      int key = id;
      List<Model.Line> earlier = delivered.stream().filter(line -> line.id() == key).toList();
      int choice = random.nextInt(10);
      if (choice < 3 && !earlier.isEmpty()) {
        lines.add(earlier.get(choice == 0 ? random.nextInt(earlier.size()) : earlier.size() - 1));
      } else if (choice < 8 || id == 1) {
        lines.add(
            new Model.Line(
                id,
                List.of("1", "1", "1", "2", "2", "x").get(random.nextInt(6)),
                random.nextInt(4) == 0 ? "late" : "early",
                day - 2 + random.nextInt(4),
                !full && random.nextInt(5) == 0));
      }
    }
    delivered.addAll(lines);
    return lines;
  }

  private static String deletions(boolean full) {
    return full
        ? "extract: full\ndeletes: {max_shrink: 100%}\n"
        : "deletes: {flag: gone, max_shrink: 100%}\n";
  }

  private static String configuration(String route, boolean full) {
    StringBuilder yaml =
        new StringBuilder("primary_key: id\n" + CURSOR + deletions(full) + "targets:\n");
    String target =
        "  %s_%s: {strategy: %s, columns: {n: bigint}, exclude: [%s], lookups: {sk: {target: dim,"
            + " match: {ref: code}, missing: %s}}}\n";
    for (Strategy strategy : Strategy.values()) {
      // Where a waiting version can be superseded, what the table shows depends on when it loaded.
      yaml.append(
          String.format(
              target,
              route,
              strategy.written(),
              strategy.written()
                  + (strategy == Strategy.SCD2 || strategy == Strategy.UPSERT
                      ? ", surrogate_key: own"
                      : ""),
              "gone",
              strategy.keepsEveryVersion() ? "wait" : "allow"));
    }
    return yaml.append(String.format(target, route, "waiting", "mirror", "n", "wait")).toString();
  }

  private static void compare(TestProject project, String route, Model model) {
    BiFunction<String, String, List<String>> rows =
        (target, columns) ->
            project.rows(
                "select %s from %s_%s f left join dim on dim.sk = f.sk"
                    .formatted(columns.replace("f.ref", "dim.code"), route, target));
    assertThat(rows.apply("append", COLUMNS)).containsExactlyInAnyOrderElementsOf(model.append());
    assertThat(rows.apply("append_new", COLUMNS))
        .containsExactlyInAnyOrderElementsOf(model.appendNew());
    assertThat(rows.apply("upsert", COLUMNS + ", f._deleted_at"))
        .containsExactlyInAnyOrderElementsOf(model.upsert());
    for (String target : List.of("mirror", "replace", "truncate")) {
      assertThat(rows.apply(target, COLUMNS))
          .as(target)
          .containsExactlyInAnyOrderElementsOf(model.mirror());
    }
    assertThat(rows.apply("waiting", "f.id, f.ref"))
        .containsExactlyInAnyOrderElementsOf(model.references());
    assertThat(rows.apply("snapshot", COLUMNS + ", _snapshot_at"))
        .containsExactlyInAnyOrderElementsOf(model.snapshot());
    assertThat(rows.apply("scd2", COLUMNS + ", _valid_from, _valid_to, _is_current, _version"))
        .containsExactlyInAnyOrderElementsOf(model.scd2());
    assertThat(
            project.rows(
                "select record ->> 'id' from pannier.queue where target = '" + route + "_scd2'"))
        .containsExactlyInAnyOrderElementsOf(model.deadLetters());
    project.assertRows(
        "select a.id from %1$s_scd2 a join %1$s_scd2 b on a.id = b.id and a._version < b._version where a._is_current or a._valid_to > b._valid_from"
            .formatted(route));
  }

  @Property(seed = "20261231", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void afterAFewQuietRunsTheTargetsEqualATroubledSource(@ForAll long seed) {
    java.io.File folder = Files.newTemporaryFolder();
    try (TroubledShop shop = new TroubledShop(new Random(seed))) {
      TestProject project = new TestProject(folder.toPath(), warehouse());
      project.configure("connections: {shop: {base_url: '" + shop.url() + "/'}}");
      String paged = "connection: shop, paginator: {type: offset, limit: 5}";
      String source = "primary_key: id\naliases: {amount: [total]}\nsource: {http: {" + paged;
      project.route("whole", source + ", url: orders}}\ntargets: {whole: {strategy: mirror}}");
      project.route(
          "delta",
          source
              + ", url: orders, params: {since: '{since}'}}}\n"
              + "incremental: {cursor_field: changed}\n"
              + "deletes: {keys: {http: {url: ids, "
              + paged
              + "}}}");
      project.route(
          "listed",
          source
              + ", url: ids, each: {url: 'order/{id}', changed_field: rev}}}\n"
              + "targets: {listed: {strategy: mirror}}");
      project.route(
          "lines",
          """
          parent: delta
          primary_key: n
          source: {http: {connection: shop, url: 'lines/{parent.id}'}}
          """);
      project.run();
      for (int day = 0; day < 4; day++) {
        shop.beginDay();
        TestProject.Outcome outcome = project.call("run");
        if (outcome.exit() != 0) {
          assertThat(outcome.said())
              .containsAnyOf(
                  "HTTP 404", "lacks the field 'amount'", "would leave", "repeats the records");
        }
        project.assertRows(
            "select id from whole where amount is null union all select id from delta where amount"
                + " is null");
      }
      // The shop uses no ID twice, so a live one must never have been deleted.
      assertThat(
              project.rows(
                  "select _key from psa.whole where _deleted union select _key from psa.delta where"
                      + " _deleted"))
          .doesNotContainAnyElementsOf(shop.ids());
      shop.calmDown();
      TestProject.Outcome quiet = project.call("run");
      if (quiet.exit() != 0) {
        // The real deletions of several failed runs can add up to what the guard stops.
        assertThat(quiet.said()).contains("would leave");
        project.expect(0, "run", "--allow-deletes");
      }
      project.run();
      for (String target : List.of("whole", "delta", "listed")) {
        assertThat(project.rows("select id, amount from " + target + " order by 1"))
            .as(target)
            .isEqualTo(shop.orders());
      }
      assertThat(project.rows("select parent_id, n from lines order by 1, 2"))
          .isEqualTo(shop.lines());
    } finally {
      Files.delete(folder);
    }
  }
}
