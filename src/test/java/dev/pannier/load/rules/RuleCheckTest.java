package dev.pannier.load.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.app.Engine;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.record.Progress;
import dev.pannier.source.Source;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import dev.pannier.values.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RuleCheckTest {
  @ParameterizedTest
  @EnumSource
  void findsAsMuchAsTheKnownColumnsAllow(TestWarehouse warehouse, @TempDir Path folder) {
    TestProject project = new TestProject(folder, warehouse);
    assertThatThrownBy(() -> check(project, "t: {derive: {doubled: n * 2 +}}", false))
        .hasMessageContaining("derive: doubled");
    check(project, "t: {derive: {doubled: nn * 2}}", false);

    project.drop("t", "1.csv", "id,n,empty\n1,2,\n");
    assertThatThrownBy(() -> check(project, "t: {derive: {doubled: nn * 2}}", true))
        .hasMessageContainingAll("derive: doubled", "nn");
    check(project, "t: {derive: {square: empty * empty}}", true);
    check(project, "u: {}, t: {require: n in (select id from u)}", true);

    check(project, "t: {}", false);
    project.run();
    check(project, "t: {rename: {n: m}, check: [m * 2 > id]}", false);
    assertThatThrownBy(() -> check(project, "t: {check: [n > 0, sqr(n) > 0]}", false))
        .hasMessageContaining("check: sqr(n) > 0");
  }

  @ParameterizedTest
  @EnumSource
  void agreesWithTheLoadOnAColumnThatIsPassedThrough(
      TestWarehouse warehouse, @TempDir Path folder) {
    TestProject project = new TestProject(folder, warehouse);
    project.drop("t", "1.csv", "id,span\n1,2 days\n");
    project.fileRoute("t", "primary_key: id");
    try (Engine engine = new Engine(Project.read(project.folder(), Map.of()), Progress.SILENT)) {
      engine
          .warehouse()
          .ask(session -> session.execute("create table t (id bigint, span interval)"));
    }

    assertThatThrownBy(() -> check(project, "t: {derive: {twice: span * 2}}", true))
        .hasMessageContaining("derive: twice");
    assertThat(project.expect(1, "run")).contains("derive: twice");

    check(project, "t: {derive: {letters: length(span)}}", false);
    project.run();
    project.assertRows("select letters from t", "6");
    check(project, "t: {derive: {letters: length(span)}}", false);
  }

  private static void check(TestProject project, String targets, boolean sampled) {
    project.fileRoute("t", "primary_key: id\ntargets: {" + targets + "}");
    try (Engine engine = new Engine(Project.read(project.folder(), Map.of()), Progress.SILENT)) {
      Route route = engine.project().route("t");
      Source.Sample sample =
          sampled
              ? engine.source(route).sample(10)
              : new Source.Sample(List.of(), Spelling.json(route.zone()));
      engine.loader().checkRules(route, sample.records(), sample.spelling());
    }
  }
}
