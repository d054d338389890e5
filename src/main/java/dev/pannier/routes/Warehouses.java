package dev.pannier.routes;

import dev.pannier.common.PrivateFolder;
import dev.pannier.config.WarehouseConfig;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.duckdb.DuckDbWarehouse;
import dev.pannier.warehouse.postgres.PostgresWarehouse;
import java.io.IOException;
import java.nio.file.Path;

/** Picks the warehouse that the configuration names. */
public final class Warehouses {
  private Warehouses() {}

  /** Whether several processes can work in it at once. */
  public static boolean isServer(WarehouseConfig config) {
    return !config.url().startsWith(WarehouseConfig.DUCKDB);
  }

  /** Every command that stores anything begins here, so this also makes the project's `data/`. */
  public static Warehouse of(WarehouseConfig config, Path projectFolder) {
    try {
      PrivateFolder.create(projectFolder.resolve("data"));
    } catch (IOException readOnly) {
      // A command may not need the folder, and one that does reports it.
    }
    return !isServer(config)
        ? new DuckDbWarehouse(
            projectFolder.resolve(config.url().substring(WarehouseConfig.DUCKDB.length())))
        : new PostgresWarehouse(config);
  }
}
