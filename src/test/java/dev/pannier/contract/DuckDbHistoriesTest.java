package dev.pannier.contract;

import dev.pannier.testing.TestWarehouse;

class DuckDbHistoriesTest extends HistoryProperties {
  @Override
  TestWarehouse warehouse() {
    return TestWarehouse.DUCKDB;
  }
}
