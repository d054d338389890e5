package dev.pannier.app;

import dev.pannier.config.WarehouseConfig;
import dev.pannier.state.Migrations;
import dev.pannier.warehouse.StateSchema;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.duckdb.DuckDbWarehouse;
import dev.pannier.warehouse.postgres.PostgresWarehouse;
import java.nio.file.Path;

/** Picks the warehouse that the configuration names. */
public final class Warehouses {
  private Warehouses() {}

  /** Whether several processes can work in it at once. */
  public static boolean isServer(WarehouseConfig config) {
    return !config.url().startsWith(WarehouseConfig.DUCKDB);
  }

  public static Warehouse of(WarehouseConfig config, Path projectFolder) {
    return of(config, projectFolder, isServer(config) ? Migrations.POSTGRES : Migrations.DUCKDB);
  }

  /** The same, in which Pannier's tables are neither made nor migrated. */
  public static Warehouse asItIs(WarehouseConfig config, Path projectFolder) {
    return of(config, projectFolder, StateSchema.NONE);
  }

  private static Warehouse of(WarehouseConfig config, Path projectFolder, StateSchema schema) {
    return isServer(config)
        ? new PostgresWarehouse(config.url(), config.user(), config.password(), schema)
        : new DuckDbWarehouse(
            projectFolder.resolve(config.url().substring(WarehouseConfig.DUCKDB.length())), schema);
  }
}
