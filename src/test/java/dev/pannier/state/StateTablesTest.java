package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.app.Warehouses;
import dev.pannier.config.Project;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateTablesTest {
  @Test
  void everyTableAndSequenceOfTheMigrationsIsListed(@TempDir Path folder) {
    try (Warehouse warehouse = Warehouses.of(Project.readWarehouse(folder, Map.of()), folder);
        Session session = warehouse.open()) {
      assertThat(session.tables())
          .filteredOn(table -> !table.table().equals("format"))
          .as("StateTables.SHARED, which rename, retire and copy go by")
          .containsExactlyInAnyOrderElementsOf(StateTables.shared());
      for (TableName table : StateTables.shared()) {
        assertThat(
                session.columns(table).stream().anyMatch(column -> column.name().equals("route")))
            .as("whether %s has a column route", table)
            .isEqualTo(StateTables.SHARED.get(table.table()) != StateTables.Owner.PROJECT);
      }
      assertThat(
              session.list(
                  "select schema_name || '.' || sequence_name from duckdb_sequences()",
                  row -> row.text(1)))
          .containsExactlyInAnyOrderElementsOf(StateTables.SEQUENCES);
    }
  }
}
