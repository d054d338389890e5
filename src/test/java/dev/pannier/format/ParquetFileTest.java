package dev.pannier.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.shape.ColumnType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFileTest {
  @TempDir Path folder;

  @Test
  void valuesKeepTheirDeclaredTypes() throws Exception {
    Path written = folder.resolve("written.parquet");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          copy (select 9007199254740993 as id, 1.50::decimal(9,2) as price, 0.1::float as share, 'nan'::double as gap,
            '12' as code, date '2026-01-31' as "day", timestamptz '2026-01-31 10:00:00.5+01' as "at",
            {'city': 'Ulm'} as address, [1, 2] as tags, null::int as nothing) to '%s'
          """
              .formatted(written));
    }
    RouteReader reader = new RouteReader(folder);
    assertThat(reader.read(Files.move(written, folder.resolve("it's [*].parquet"))))
        .containsExactly(
            "address={\"city\":\"Ulm\"} at=2026-01-31T09:00:00.500Z code=\"12\" day=2026-01-31"
                + " gap=\"NaN\" id=9007199254740993 nothing=null price=1.5 share=0.1 tags=[1,2]");
    assertThat(reader.spelling().types())
        .containsEntry("price", ColumnType.decimal(9, 2))
        .containsEntry("code", ColumnType.TEXT)
        .containsEntry("nothing", ColumnType.BIGINT)
        .doesNotContainKey("address");
  }

  @Test
  void refusesAnythingElse() {
    assertThatThrownBy(() -> new RouteReader(folder).read("t.parquet", "id\n1\n".getBytes(UTF_8)))
        .hasMessageContaining("not a Parquet file");
  }
}
