package dev.pannier.warehouse;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** The current row of a result. Columns count from 1. */
public final class ResultRow {
  private final Session session;
  private final ResultSet result;

  ResultRow(Session session, ResultSet result) {
    this.session = session;
    this.result = result;
  }

  public String text(int column) {
    return requireNonNull(textOrNull(column));
  }

  public @Nullable String textOrNull(int column) {
    try {
      return result.getString(column);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  /** A value that was selected through {@link Dialect#asUtf8}, and is not null. */
  public byte[] utf8(int column) {
    try {
      return result.getBytes(column);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  /** A whole number, or 0 for null. */
  public long number(int column) {
    try {
      return result.getLong(column);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  /** A boolean, or false for null. */
  public boolean flag(int column) {
    try {
      return result.getBoolean(column);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  public @Nullable BigDecimal decimalOrNull(int column) {
    try {
      return result.getBigDecimal(column);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  public Instant time(int column) {
    return requireNonNull(timeOrNull(column));
  }

  public @Nullable Instant timeOrNull(int column) {
    try {
      OffsetDateTime time = result.getObject(column, OffsetDateTime.class);
      return time == null ? null : time.toInstant();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
