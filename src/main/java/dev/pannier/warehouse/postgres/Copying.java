package dev.pannier.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.config.TableName;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Bulk writes through COPY. */
final class Copying implements BulkWriter {
  private static final int SEND_CHARACTERS = 1 << 16;

  private final Session session;
  private final TableName table;
  private final StringBuilder text = new StringBuilder();
  private @Nullable CopyIn copy;

  Copying(Session session, TableName table) {
    this.session = session;
    this.table = table;
  }

  @Override
  public void row(@Nullable Object... values) {
    for (Object value : values) {
      if (value == null) {
        text.append("\\N");
      } else if (value instanceof String string) {
        escape(string);
      } else if (value instanceof byte[] utf8) {
        escape(new String(utf8, UTF_8));
      } else if (value instanceof Long number) {
        text.append(number.longValue());
      } else if (value instanceof Instant time) {
        // PostgreSQL would round the nanoseconds, where DuckDB cuts them.
        text.append(
                LocalDateTime.ofEpochSecond(
                    time.getEpochSecond(), time.getNano() / 1000 * 1000, ZoneOffset.UTC))
            .append('Z');
      } else {
        text.append(value);
      }
      text.append('\t');
    }
    text.setCharAt(text.length() - 1, '\n');
    if (text.length() >= SEND_CHARACTERS) {
      send();
    }
  }

  private void escape(String string) {
    if (string.indexOf('\\') < 0
        && string.indexOf('\t') < 0
        && string.indexOf('\n') < 0
        && string.indexOf('\r') < 0) {
      text.append(string);
    } else {
      text.append(
          string
              .replace("\\", "\\\\")
              .replace("\t", "\\t")
              .replace("\n", "\\n")
              .replace("\r", "\\r"));
    }
  }

  private void send() {
    try {
      if (copy == null) {
        copy =
            session
                .connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("copy " + Sql.quote(table) + " from stdin");
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      copy.writeToCopy(bytes, 0, bytes.length);
      text.setLength(0);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void finish() {
    if (!text.isEmpty()) {
      send();
    }
    try {
      if (copy != null) {
        copy.endCopy();
        copy = null;
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (copy != null && copy.isActive()) {
        copy.cancelCopy();
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
