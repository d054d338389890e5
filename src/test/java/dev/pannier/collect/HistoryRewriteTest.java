package dev.pannier.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Gives each kind of route random files, and a twin only those that are to stay. Once the others
 * are undone, and an older one has come, the two must have the same PSA and the same tables.
 */
class HistoryRewriteTest {
  /** More seeds, as with -Drewrite.seeds=50, make the search longer. */
  private static final int SEEDS = Integer.getInteger("rewrite.seeds", 1);

  private static final String CURSOR = "\nincremental: {cursor_field: n}";
  private static final String PARTITION = "primary_key: id\nextract: partition\npartition_by: p";
  private static final List<String> KINDS =
      List.of(
          "primary_key: id\nextract: full",
          "primary_key: id\nextract: full" + CURSOR,
          "primary_key: id\nextract: delta",
          "primary_key: id\nextract: delta" + CURSOR,
          PARTITION,
          PARTITION + CURSOR,
          "extract: full",
          "extract: delta");
  private static final int DAYS = 6;

  @ParameterizedTest
  @EnumSource
  void aRewrittenHistoryIsTheOneThatWouldHaveBeenCollected(
      TestWarehouse warehouse, @TempDir Path folder) {
    int half = warehouse == TestWarehouse.DUCKDB ? 0 : 1;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(2L * seed + half);
      TestProject project = new TestProject(folder.resolve("p" + seed), warehouse);
      // Each warehouse takes half of the kinds, and the other half with the next seed.
      for (int kind = (seed + half) % 2; kind < KINDS.size(); kind += 2) {
        compare(project, "k" + kind, KINDS.get(kind ^ (kind / 2 % 2)), random, "seed " + seed);
      }
    }
  }

  private static void compare(
      TestProject project, String route, String kind, Random random, String seed) {
    boolean keyed = kind.contains("primary_key");
    for (String name : List.of(route, route + "_twin")) {
      project.fileRoute(
          name,
          "as_of: yyyy-MM-dd",
          kind
              + "\ndeletes: {max_shrink: 100%"
              + (keyed ? ", flag: gone" : "")
              + "}\ntargets:\n  "
              + name
              + "_log: {strategy: append}\n  "
              + name
              + "_days: {strategy: snapshot}\n");
    }
    int wrong = 1 + random.nextInt(DAYS);
    int alsoWrong = 1 + (wrong + random.nextInt(DAYS - 1)) % DAYS;
    StringBuilder story =
        new StringBuilder(seed + ", " + kind + ", undoing " + wrong + " and " + alsoWrong);
    List<String> rows = new ArrayList<>(Collections.nCopies(6, ""));
    String corrected = "";
    for (int day = 1; day <= DAYS; day++) {
      String file = file(rows, random, kind.contains(CURSOR));
      project.drop(route, name(day), file);
      story.append("\n").append(day).append(": ").append(file);
      if (day == wrong) {
        file = corrected = file(new ArrayList<>(rows), random, kind.contains(CURSOR));
        story.append("corrected: ").append(file);
      }
      if (day != alsoWrong) {
        project.drop(route + "_twin", name(day), file);
      }
    }
    project.expect(0, "run", route, route + "_twin");
    project.expect(0, "undo", route, "--file", name(wrong), "--yes");
    project.drop(route, name(wrong), corrected);
    project.expect(0, "collect", route);
    project.expect(0, "undo", route, "--file", name(alsoWrong), "--yes");
    String key = keyed ? "_key" : "''";
    String all =
        """
        select 'psa' as part, %2$s as k, concat_ws(' ', %3$s, _change, _record, _version_at, _cursor, _scope, _deleted, e.name) as v
        from psa.%1$s p left join pannier.extracts e on e.route = '%1$s' and e.extract_id = p._extract
        union all select 'previous', %2$s, concat_ws(' ', _version_at, (select q._hash from psa.%1$s q where q._seq = p._previous_seq)) from psa.%1$s p
        union all select 'keys', %2$s, concat_ws(' ', _hash, _deleted, _flagged, _cursor, _version_at) from pannier_keys.%1$s
        union all select 'counts', name, concat_ws(' ', changed, deleted) from pannier.extracts where route = '%1$s'
        union all select 'log', '', concat_ws(' ', id, v, n) from %1$s_log
        union all select 'days', '', concat_ws(' ', id, v, n, _snapshot_at) from %1$s_days order by 1, 2, 3\
        """;
    String place = "row_number() over (partition by _key order by _seq)";
    assertThat(project.rows(all.formatted(route, key, place)))
        .as("%s", story)
        .isEqualTo(project.rows(all.formatted(route + "_twin", key, place)));
  }

  private static String name(int day) {
    return "2025-01-0" + day + ".csv";
  }

  /** Many rows are as they were the day before, since a repeat is what leaves no trace. */
  private static String file(List<String> rows, Random random, boolean hasCursor) {
    StringBuilder file = new StringBuilder("id,v,p,n,gone\n0,a,x,2024-12-01,false\n");
    for (int id = 1; id < rows.size(); id++) {
      if (rows.get(id).isEmpty() || random.nextInt(5) < 2) {
        String cursor = hasCursor ? "2024-12-0" + (1 + random.nextInt(4)) : "2024-12-01";
        rows.set(
            id,
            "%d,%s,%s,%s,%s\n"
                .formatted(
                    id,
                    random.nextBoolean() ? "a" : "b",
                    "xyyz".charAt(random.nextInt(4)),
                    cursor,
                    random.nextInt(8) == 0));
      }
      file.append(random.nextInt(4) == 0 ? "" : rows.get(id));
    }
    return file.toString();
  }
}
