package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.duckdb.DuckDbWarehouse;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduleStoreTest {
  private static final ScheduleStore.Key KEY = new ScheduleStore.Key("t", Half.LOAD);
  private static final Instant DUE = Instant.parse("2026-01-15T05:30:00Z");

  @Test
  void theRowOfFormat1IsReadAndAReplacedTimingKeepsItsOwnTime(@TempDir Path folder) {
    try (Warehouse warehouse = new DuckDbWarehouse(folder.resolve("w.duckdb"), Migrations.DUCKDB);
        Session session = warehouse.open()) {
      session.execute(
          "insert into pannier.schedules (route, half, timing, due_at) values ('t', 'load', '30 6 *"
              + " * * Europe/Berlin', ?)",
          DUE);
      ScheduleStore store = new ScheduleStore(session);
      ScheduleStore.Entry daily =
          new ScheduleStore.Entry(KEY, "30 6 * * *", ZoneId.of("Europe/Berlin"), DUE);
      assertThat(store.list()).containsExactly(daily);

      ScheduleStore.Entry fired = daily.dueAt(DUE.plusSeconds(86_400));
      store.updateDueAt(fired);
      assertThat(store.find(KEY)).contains(fired);

      ScheduleStore.Entry hourly = new ScheduleStore.Entry(KEY, "1h", daily.zone(), DUE);
      store.replace(hourly);
      store.updateDueAt(fired);
      assertThat(store.list()).containsExactly(hourly);
    }
  }
}
