package dev.pannier.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuckDbTest extends WarehouseContract {
  @Override
  TestWarehouse warehouse() {
    return TestWarehouse.DUCKDB;
  }

  @Test
  void theFileMayBeNamedLikeOneOfOurSchemas() {
    project().write("config/pannier.yaml", "warehouse: {url: 'jdbc:duckdb:pannier.duckdb'}");
    route("primary_key: id");
    drop("1.csv", "id", "1");
    run();
    assertRows("select status from pannier.runs", "ok");
  }

  @Test
  void aConstraintOnAColumnHoldsOnlyTheRowsThatNeedAWiderType() {
    route("primary_key: id\nextract: delta");
    drop("1.csv", "id,n", "1,1");
    run();
    sql("alter table t add primary key (n)");
    drop("2.csv", "id,n", "2,2.5", "3,3");
    run(3);
    assertRows("select id from t order by 1", "1", "3");
    assertRows("select count(*) from pannier.queue where reason like '%constraint%'", "1");
  }

  @Test
  void aNewFileIsInTheFormatOfDuckDb14() {
    route("primary_key: id");
    drop("1.csv", "id", "1");
    run();
    assertRows(
        "select tags['storage_version'] from duckdb_databases() where database_name ="
            + " current_database()",
        "v1.4.0+");
  }

  @Test
  void anAsOfJoinIsNoNestedLoopEvenWhereFewRowsAreExpected() {
    route("primary_key: id");
    drop("1.csv", "id", "1", "2");
    run();
    assertThat(
            project()
                .rows(
                    "explain select * from t a asof join t b on a._key = b._key and a.id >= b.id"))
        .singleElement()
        .asString()
        .containsIgnoringCase("asof join");
  }

  @Test
  void anotherProgramCanOpenTheFileAfterwards() throws SQLException {
    route("primary_key: id\ntargets: {t: {strategy: append}}");
    drop("1.csv", "id", "7");
    run();
    try (Connection other =
            DriverManager.getConnection(
                "jdbc:duckdb:" + project().folder().resolve("data/warehouse.duckdb"));
        Statement statement = other.createStatement();
        ResultSet result =
            statement.executeQuery(
                "select id, (select pending from pannier.load_status) from t_latest")) {
      assertThat(result.next()).isTrue();
      assertThat(List.of(result.getLong(1), result.getLong(2))).containsExactly(7L, 0L);
    }
  }
}
