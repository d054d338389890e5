package dev.pannier.testing;

/** The warehouses that tests run on. */
public enum TestWarehouse {
  DUCKDB,
  POSTGRES;

  /** The `warehouse` line of `config/pannier.yaml` for a new, empty one. */
  public String settings() {
    return this == DUCKDB
        ? ""
        : "warehouse: {url: '" + Postgres.newDatabase() + "', user: postgres}\n";
  }
}
