package dev.pannier.warehouse.duckdb;

import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Bulk writes through DuckDB's appender. */
final class Appending implements BulkWriter {
  /** The appender counts only rows before it sends them, so large ones would pile up. */
  private static final int FLUSH_CHARACTERS = 32 << 20;

  private final Session session;
  private final DuckDBAppender appender;
  private long characters;

  Appending(Session session, String catalog, String schema, String table) {
    this.session = session;
    try {
      this.appender =
          ((DuckDBConnection) session.connection()).createAppender(catalog, schema, table);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void row(@Nullable Object... values) {
    try {
      appender.beginRow();
      for (Object value : values) {
        append(value);
      }
      appender.endRow();
    } catch (SQLException e) {
      throw session.failure(e);
    }
    if (characters > FLUSH_CHARACTERS) {
      finish();
    }
  }

  private void append(@Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof String text) {
      characters += text.length();
      appender.append(text);
    } else if (value instanceof Long number) {
      appender.append(number.longValue());
    } else if (value instanceof Instant time) {
      appender.appendEpochMicros(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000);
    } else if (value instanceof Boolean flag) {
      appender.append(flag.booleanValue());
    } else if (value instanceof BigDecimal number) {
      appender.append(number);
    } else if (value instanceof LocalDate day) {
      appender.append(day);
    } else {
      appender.append(((Double) value).doubleValue());
    }
  }

  /** Closing the appender would swallow a constraint's error; flushing does not. */
  @Override
  public void finish() {
    try {
      appender.flush();
      characters = 0;
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      appender.close();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
