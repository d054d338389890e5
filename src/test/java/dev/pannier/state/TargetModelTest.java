package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Project;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.record.Field;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.values.ColumnType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stored form of a target's model, which later releases must go on reading. */
class TargetModelTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.000001Z");

  @Test
  void isStoredInThisForm() {
    TargetModel model =
        new TargetModel(
            Strategy.SCD2,
            "{}",
            "{n=bigint}",
            "n > 0",
            List.of(
                new Field(
                    List.of("a", "B"), "c", "a__b", ColumnType.parse("decimal(18,2)"), 3, 1, 2),
                new Field(List.of("e"), "e", "e", null, 0, 1, 0)),
            List.of("c"),
            true,
            Map.of("dim", NOON),
            7,
            List.of("require: n > 0"),
            new ConfigurationVersion("f1", NOON, NOON, Map.of("host:/shop", NOON), List.of("f0")),
            true);
    String stored =
        """
        {"strategy":"SCD2","definition":"{}","declared":"{n=bigint}","require":"n > 0","fields":[\
        {"path":["a","B"],"column":"c","plain_column":"a__b","type":["DECIMAL",18,2,""],"digits":3,"seen_in":1,"typed_in":2},\
        {"path":["e"],"column":"e","plain_column":"e","type":null,"digits":0,"seen_in":1,"typed_in":0}],\
        "own_columns":["c"],"adopted":true,"dimensions":{"dim":"%1$s"},"key_base":7,"conditions":["require: n > 0"],\
        "provenance":{"fingerprint":"f1","saved_at":"%1$s","applied_at":"%1$s","nodes":{"host:/shop":"%1$s"},"replaced":["f0"]},\
        "ends_empty":true}\
        """
            .formatted("2026-03-01T12:00:00.000001Z");

    assertThat(StoredJson.write(model)).isEqualTo(stored);
    assertThat(StoredJson.read(stored, TargetModel.class)).isEqualTo(model);
  }

  @Test
  void readsWhatFormat1Stored() {
    String stored =
        """
        {"strategy":"UPSERT","definition":"{}","declared":"{}","require":"","adopted":false,"own_columns":["id"],\
        "dimensions":{"mart.dim":"2026-03-01T12:00:00.000001Z"},"fields":[\
        {"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},\
        {"column":"e","plain_column":"e","digits":0,"seen_in":1,"typed_in":0,"path":["e"]}]}\
        """;
    List<Field> fields =
        List.of(
            new Field(List.of("id"), "id", "id", ColumnType.BIGINT, 1, 1, 1),
            new Field(List.of("e"), "e", "e", null, 0, 1, 0));

    assertThat(StoredJson.read(stored, TargetModel.class))
        .isEqualTo(
            new TargetModel(
                Strategy.UPSERT,
                "{}",
                "{}",
                "",
                fields,
                List.of("id"),
                false,
                Map.of("mart.dim", NOON),
                0,
                null,
                null,
                false));
  }

  /** Any other text would load every table again, and refuse those that were adopted. */
  @Test
  void aDefinitionKeepsTheTextOfFormat1(@TempDir Path folder) {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute(
        "t",
        """
        primary_key: id
        extract: full
        targets:
          dim: {surrogate_key: sk}
          t:
            strategy: scd2
            select: [z, id]
            ignore: [z]
            rename: {z: y, b: c}
            columns: {n: bigint}
            derive: {n: id * 2, m: "'é'"}
            where: id > 0
            surrogate_key: own_sk
            lookups: {dim_sk: {target: dim, match: {z: z, id: id}}}
        """);
    Target target = Project.read(project.folder(), Map.of()).target("t");
    String stored =
        """
        {"select":["id","z"],"exclude":[],"ignore":["z"],"rename":{"b":"c","z":"y"},\
        "derive":{"m":["'é'",null],"n":["id * 2","bigint"]},\
        "lookups":{"dim_sk":{"target":"dim","at":null,"match":{"id":"id","z":"z"}}},\
        "where":"id > 0","surrogate_key":"own_sk","unnest":null,"period":"DAY","ignores_new_columns":false}\
        """;

    assertThat(TargetModel.definitionOf(target)).isEqualTo(stored);
    assertThat(StoredJson.read(stored, TargetDefinition.class))
        .isEqualTo(TargetDefinition.of(target));
    assertThat(TargetModel.conditionsOf(target)).containsExactly("lookups: dim_sk");
  }
}
