package dev.pannier.contract;

import dev.pannier.testing.TestWarehouse;

class PostgresHistoriesTest extends HistoryProperties {
  @Override
  TestWarehouse warehouse() {
    return TestWarehouse.POSTGRES;
  }
}
