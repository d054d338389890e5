package dev.pannier.source.fanout;

import dev.pannier.testing.TestWarehouse;

class PostgresFanOutTest extends FanOutTest {
  @Override
  protected TestWarehouse warehouse() {
    return TestWarehouse.POSTGRES;
  }
}
