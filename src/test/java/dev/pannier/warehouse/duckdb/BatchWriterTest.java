package dev.pannier.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.record.TableName;
import dev.pannier.state.Migrations;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchWriterTest {
  private static final List<String> TYPES =
      List.of(
          "bigint",
          "text",
          "decimal(6,2)",
          "decimal(38,10)",
          "double",
          "boolean",
          "date",
          "timestamp");

  @TempDir Path folder;

  /** Every third value is null, in a pattern that no batch's length repeats. */
  private static List<@Nullable Object> row(long number) {
    List<@Nullable Object> values =
        Arrays.<@Nullable Object>asList(
            number,
            "é\0" + number,
            BigDecimal.valueOf(-number, 2),
            new BigDecimal("1234567890123456789012345678.0123456789")
                .add(BigDecimal.valueOf(number)),
            number / 8.0,
            number % 2 == 0,
            LocalDate.ofEpochDay(-number),
            Instant.ofEpochSecond(number, 123_456_000));
    for (int column = 1; column < values.size(); column++) {
      if ((number + column) % 3 == 0) {
        values.set(column, null);
      }
    }
    return values;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2048, 5000})
  void everyValueAndNullArrivesInItsRow(int count) throws SQLException {
    List<List<@Nullable Object>> rows =
        LongStream.range(0, count).mapToObj(BatchWriterTest::row).toList();
    try (Warehouse warehouse = new DuckDbWarehouse(folder.resolve("w.duckdb"), Migrations.DUCKDB);
        Session session = warehouse.open()) {
      TableName table =
          session.createTemporary(
              "written",
              TYPES.stream().map(type -> new Column(type, ColumnType.parse(type))).toList());
      try (BulkWriter writer = session.bulk(table)) {
        rows.forEach(row -> writer.row(row.toArray()));
        writer.finish();
      }
      assertThat(read(session)).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {250_000, 400_000, 2_000_000})
  void noRowIsLostWhateverNumberWasExpected(int expected) {
    try (Warehouse warehouse = new DuckDbWarehouse(folder.resolve("w.duckdb"), Migrations.DUCKDB);
        Session session = warehouse.open()) {
      TableName table =
          session.createTemporary("written", List.of(new Column("n", ColumnType.BIGINT)));
      try (BulkWriter writer = session.bulk(table, expected)) {
        LongStream.range(0, 400_000).forEach(writer::row);
        writer.finish();
      }
      assertThat(
              session.list(
                  "select count(*), count(distinct n) from written",
                  row -> List.of(row.number(1), row.number(2))))
          .containsExactly(List.of(400_000L, 400_000L));
    }
  }

  private static List<List<@Nullable Object>> read(Session session) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = session.connection().createStatement();
        ResultSet result = statement.executeQuery("from written order by 1")) {
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int column = 1; column <= TYPES.size(); column++) {
          Object value = result.getObject(column);
          row.add(value instanceof OffsetDateTime time ? time.toInstant() : value);
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
