package dev.pannier.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadedFieldsTest {
  private static final String CITY = "derive: {town: \"homeAddress ->> 'city'\"}";

  @TempDir Path folder;

  @Test
  void countsAnObjectThatARuleReadsByKey() {
    Route route = route("select: [id], " + CITY);
    assertThat(includes(route, "homeAddress")).isTrue();
    assertThat(includes(route, "homeAddress", "city")).isTrue();
    assertThat(includes(route, "workAddress", "city")).isFalse();
  }

  @Test
  void countsAnObjectThatIsDeclaredWholeAsOneField() {
    Route route = route("exclude: [homeAddress], columns: {homeAddress: json}, " + CITY);
    assertThat(includes(route, "homeAddress")).isTrue();
    assertThat(includes(route, "homeAddress", "city")).isFalse();
  }

  @Test
  void takesNoWordInAStringForAField() {
    assertThat(includes(route("select: [id], " + CITY), "city")).isFalse();
  }

  private Route route(String target) {
    new TestProject(folder, TestWarehouse.DUCKDB).fileRoute("t", "targets: {t: {" + target + "}}");
    return Project.read(folder, Map.of()).route("t");
  }

  private static boolean includes(Route route, String... path) {
    return LoadedFields.includes(route, new ExpectedFields.Field(List.of(path), true, true));
  }
}
