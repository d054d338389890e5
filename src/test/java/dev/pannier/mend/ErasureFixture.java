package dev.pannier.mend;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Both warehouses, and a way to look at all that they hold. */
@ParameterizedClass
@EnumSource(TestWarehouse.class)
abstract class ErasureFixture {
  @Parameter TestWarehouse warehouse;
  TestProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new TestProject(folder, warehouse);
  }

  /** Every row of every table, Pannier's own too. */
  String everything() {
    return String.join(
        "\n",
        project.rows(
            project
                .rows(
                    "select table_schema || '\".\"' || table_name from information_schema.tables"
                        + " where table_type = 'BASE TABLE' and table_schema not in ('pg_catalog',"
                        + " 'information_schema')")
                .stream()
                .map(table -> "select cast(r as text) from \"" + table + "\" r")
                .collect(Collectors.joining(" union all "))));
  }
}
