package dev.pannier.source.jdbc;

import static java.time.temporal.ChronoField.YEAR;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.error.Failure;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.Map;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Reads a column's value as JSON that keeps every digit and instant. */
final class ColumnValues {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ColumnValues() {}

  static JsonNode read(ResultSet result, int at, SourceColumn column, SourceConnection source)
      throws SQLException {
    try {
      JsonNode value = value(result, at, column, source);
      return result.wasNull() ? NODES.nullNode() : value;
    } catch (SQLDataException | DateTimeException e) {
      if (source.vendor() != Vendor.MARIADB) {
        throw e;
      }
      // A date such as 1975-00-00. As text it fits no date column, so its row is a dead letter.
      return node(result.getString(at));
    }
  }

  /** The value as the driver itself reads it. */
  static JsonNode readPlainly(ResultSet result, int at) throws SQLException {
    return node(result.getObject(at));
  }

  private static JsonNode value(
      ResultSet result, int at, SourceColumn column, SourceConnection source) throws SQLException {
    return switch (column.kind()) {
      case FLAG -> NODES.booleanNode(result.getBoolean(at));
      case WHOLE, DECIMAL, FLOATING, STORED_TIME -> readPlainly(result, at);
      case ROUNDED_FLOAT -> node((float) result.getDouble(at));
      case MONEY -> money(result.getString(at), requireNonNull(column.declared()).scale());
      case DATE -> node(result.getObject(at, LocalDate.class));
      case TIME -> node(result.getObject(at, LocalTime.class));
      case LOCAL_TIME_STAMP -> node(result.getObject(at, LocalDateTime.class));
      case SESSION_TIME_STAMP -> {
        LocalDateTime shown = result.getObject(at, LocalDateTime.class);
        yield node(shown == null ? null : shown.atOffset(source.sessionOffset()));
      }
      case INSTANT -> node(result.getObject(at, OffsetDateTime.class));
      case JSON -> json(result.getString(at), column);
      case NESTED ->
          column.element() == null
              ? readPlainly(result, at)
              : elements(result.getArray(at), column.element(), source);
      case BYTES -> node(result.getBytes(at));
      case BINARY_CURSOR -> {
        byte[] bytes = result.getBytes(at);
        yield node(bytes == null ? null : BinaryCursor.number(bytes, column));
      }
      case TEXT -> node(result.getString(at));
    };
  }

  /** Reads each element of a PostgreSQL array as a column of its type is read. */
  private static JsonNode elements(
      @Nullable Array array, SourceColumn element, SourceConnection source) throws SQLException {
    if (array == null) {
      return NODES.nullNode();
    }
    ArrayNode values = Json.array();
    try (ResultSet each = array.getResultSet()) {
      while (each.next()) {
        JsonNode value =
            String.valueOf(each.getString(2)).startsWith("{")
                ? elements(each.getArray(2), element, source)
                : read(each, 2, element, source);
        values.add(element.kind() == SourceColumn.Kind.MONEY ? shortest(value) : value);
      }
    }
    return values;
  }

  /** Stored arrays of money hold doubles, and 1.50 for their 1.5 would count as a change. */
  private static JsonNode shortest(JsonNode amount) {
    return amount.isNumber()
            && BigDecimal.valueOf(amount.doubleValue()).compareTo(amount.decimalValue()) == 0
        ? NODES.numberNode(amount.doubleValue())
        : amount;
  }

  /** Money comes as text in the server's locale, with all of its digits. */
  private static JsonNode money(@Nullable String text, int scale) {
    if (text == null) {
      return NODES.nullNode();
    }
    BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("\\D", "")), scale);
    return NODES.numberNode(text.contains("-") || text.contains("(") ? amount.negate() : amount);
  }

  /** Some databases store any text as JSON; such a value is kept as a string. */
  private static JsonNode json(@Nullable String text, SourceColumn column) {
    if (text == null) {
      return NODES.nullNode();
    }
    try {
      JsonNode parsed = Json.MAPPER.readTree(text);
      return parsed.isMissingNode() ? NODES.textNode(text) : parsed;
    } catch (StreamConstraintsException e) {
      throw new Failure(
          "the column '%s' holds JSON past the limit of 16 MB or of %d levels of nesting. Leave it out with a query."
              .formatted(column.name(), Limits.NESTING));
    } catch (JsonProcessingException | NumberFormatException e) {
      return NODES.textNode(text);
    }
  }

  private static JsonNode node(@Nullable Object value) throws SQLException {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof String text) {
      return NODES.textNode(text);
    } else if (value instanceof Long || value instanceof Integer) {
      return NODES.numberNode(((Number) value).longValue());
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    } else if (value instanceof Double || value instanceof Float) {
      // By way of its text, so that the float 0.1 does not become 0.10000000149011612.
      double number = value instanceof Double exact ? exact : Double.parseDouble(value.toString());
      return Double.isFinite(number) ? NODES.numberNode(number) : NODES.textNode(value.toString());
    } else if (value instanceof Number number) {
      return NODES.numberNode(
          number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString()));
    } else if (value instanceof byte[] bytes) {
      return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof Blob blob) {
      return node(blob.getBytes(1, (int) blob.length()));
    } else if (value instanceof Array array) {
      return elements((Object[]) array.getArray(), array.getBaseTypeName());
    } else if (value instanceof DuckDBStruct struct) {
      return node(struct.getMap());
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = Json.object();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        object.set(String.valueOf(field.getKey()), node(field.getValue()));
      }
      return object;
    }
    return NODES.textNode(text(value));
  }

  private static JsonNode elements(Object[] values, String typeName) throws SQLException {
    ArrayNode array = Json.array();
    for (Object value : values) {
      if (value instanceof Object[] inner) {
        array.add(elements(inner, typeName));
      } else if (value instanceof Timestamp time && typeName.equals("timestamptz")) {
        array.add(time.toInstant().toString());
      } else if (value != null && typeName.startsWith("json")) {
        array.add(Json.parse(value.toString()));
      } else {
        array.add(node(value));
      }
    }
    return array;
  }

  private static String text(Object value) {
    int year = value instanceof Temporal time && time.isSupported(YEAR) ? time.get(YEAR) : 0;
    if (Math.abs(year) > 200_000) {
      // Drivers give infinity as the furthest date that they can.
      return year > 0 ? "infinity" : "-infinity";
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant().toString();
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof Timestamp time) {
      return text(time.toLocalDateTime());
    }
    return value.toString();
  }
}
