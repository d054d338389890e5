package dev.pannier.source.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.collect.Cursor;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.source.polled.Range;
import dev.pannier.values.Spelling;
import dev.pannier.values.Value;
import dev.pannier.values.ValueReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Turns cursors and parents' values into what a database compares correctly with its columns. */
final class Bindings {
  private Bindings() {}

  /** An end of the range for a query, where the column that it meets is not known. */
  static Object inQuery(Cursor end, boolean lower, Range range, SourceConnection database) {
    if (end.isTime() && range.format().equals("iso")) {
      if (database.vendor().comparesInstants()) {
        return end.instant().atOffset(ZoneOffset.UTC);
      }
      if (database.vendor() == Vendor.SQLITE) {
        return dayBeyond(end, lower);
      }
      // The column may be of the kind that has a zone, so the range is widened to hold both
      // readings. MariaDB compares those at the session's offset, and SQL Server at UTC.
      ZoneId zoned =
          switch (database.vendor()) {
            case MARIADB -> database.sessionOffset();
            case SQL_SERVER -> ZoneOffset.UTC;
            default -> database.zone();
          };
      LocalDateTime plain = LocalDateTime.ofInstant(end.instant(), database.zone());
      LocalDateTime shifted = LocalDateTime.ofInstant(end.instant(), zoned);
      return lower ? Times.min(plain, shifted) : Times.max(plain, shifted);
    }
    JsonNode written = range.written(end);
    if (end.isTime() && range.format().equals("date")) {
      return LocalDate.parse(written.textValue());
    }
    return written.isNumber() ? number(written.decimalValue()) : text(written.asText(), database);
  }

  /** An end of the range for a table's cursor column. */
  static Object cursor(
      Cursor end,
      boolean lower,
      Range range,
      SourceColumn column,
      SourceConnection database,
      String source) {
    if (column.kind() == SourceColumn.Kind.TEXT || column.kind() == SourceColumn.Kind.STORED_TIME) {
      return text(sortableText(end, lower, range, column, source), database);
    }
    if (column.kind() == SourceColumn.Kind.BINARY_CURSOR && !end.isTime()) {
      return BinaryCursor.bytes(end, column);
    }
    Object value = end.isTime() ? time(end.instant(), column, database) : null;
    value = value != null ? value : value(range.written(end), column, database);
    if (value == null) {
      throw new Failure(
          "%s: the column '%s' cannot be compared with a %s. Check incremental.initial_value and incremental.format."
              .formatted(source, column.name(), end.isTime() ? "time" : "number"));
    }
    return value;
  }

  /** Text is compared letter by letter, which is the cursor's order only for year-first times. */
  private static String sortableText(
      Cursor end, boolean lower, Range range, SourceColumn column, String source) {
    if (end.isTime() && range.format().equals("iso")) {
      return dayBeyond(end, lower);
    }
    if (end.isTime() && range.format().matches("date|epoch_.*|(yyyy|uuuu)\\W?MM\\W?dd.*")) {
      return range.written(end).asText();
    }
    throw new Failure(
        "%s: the cursor column '%s' is text, which does not sort as its values do. Write a query that casts it, with :since."
            .formatted(source, column.name()));
  }

  /** Whole days, with one to spare, hold the range in ISO text of any separator and offset. */
  private static String dayBeyond(Cursor end, boolean lower) {
    return LocalDate.ofInstant(end.instant(), ZoneOffset.UTC).plusDays(lower ? -1 : 2).toString();
  }

  /** A value for a column, or null if the column cannot hold it. */
  static @Nullable Object value(JsonNode raw, SourceColumn column, SourceConnection database) {
    ValueReader reader = Spelling.json(database.zone()).reader("");
    return switch (column.kind()) {
      case WHOLE, DECIMAL, FLOATING, ROUNDED_FLOAT -> {
        BigDecimal number = reader.declaredNumber(raw);
        yield number == null ? null : number(number);
      }
      case FLAG -> reader.parse(raw) instanceof Value.Flag flag ? flag.value() : null;
      case DATE, LOCAL_TIME_STAMP, SESSION_TIME_STAMP, INSTANT -> {
        Cursor time = Cursor.written(raw.asText(), database.zone(), "iso");
        yield time == null || !time.isTime() ? null : time(time.instant(), column, database);
      }
      case BYTES, BINARY_CURSOR ->
          raw.asText().matches("([A-Za-z0-9+/]{4})*+([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?")
              ? Base64.getDecoder().decode(raw.asText())
              : null;
      default -> text(raw.asText(), database);
    };
  }

  private static @Nullable Object time(
      Instant time, SourceColumn column, SourceConnection database) {
    return switch (column.kind()) {
      case DATE -> LocalDate.ofInstant(time, database.zone());
      case LOCAL_TIME_STAMP -> LocalDateTime.ofInstant(time, database.zone());
      case SESSION_TIME_STAMP -> LocalDateTime.ofInstant(time, database.sessionOffset());
      case INSTANT -> time.atOffset(ZoneOffset.UTC);
      default -> null;
    };
  }

  /** A whole number goes as one, since comparing with a decimal would pass over an index. */
  private static Object number(BigDecimal number) {
    BigDecimal bare = number.stripTrailingZeros();
    if (bare.scale() <= 0 && bare.toBigInteger().bitLength() < Long.SIZE) {
      return bare.longValueExact();
    }
    return bare.scale() < 0 ? bare.setScale(0) : bare;
  }

  private static Object text(String text, SourceConnection database) {
    return database.vendor() == Vendor.POSTGRESQL ? new BoundSql.Untyped(text) : text;
  }
}
