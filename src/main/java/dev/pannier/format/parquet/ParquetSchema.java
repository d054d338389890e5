package dev.pannier.format.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import dev.pannier.values.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An element of a Parquet file's schema, which tells what DuckDB's type of it does not.
 *
 * @param position in the file's list of elements
 * @param type DuckDB's
 */
record ParquetSchema(
    int position,
    String physicalType,
    String type,
    int precision,
    int scale,
    List<ParquetSchema> children) {
  static final String COLUMNS =
      "column_id, coalesce(type, ''), coalesce(duckdb_type, ''), precision, scale, num_children";

  /** Reads the next element and all below it, from these columns of `parquet_schema`. */
  static ParquetSchema read(ResultSet elements, int depth) throws SQLException {
    if (depth > 3 * Limits.NESTING || !elements.next()) {
      throw new SQLException("the schema is incomplete, or nested too deeply");
    }
    ParquetSchema element =
        new ParquetSchema(
            elements.getInt(1),
            elements.getString(2),
            elements.getString(3),
            elements.getInt(4),
            elements.getInt(5),
            new ArrayList<>());
    for (int remaining = elements.getInt(6); remaining > 0; remaining--) {
      element.children.add(read(elements, depth + 1));
    }
    return element;
  }

  /** Spark, Hive and Impala write instants as INT96, which DuckDB reads as times without a zone. */
  boolean isInt96() {
    return physicalType.equals("INT96");
  }

  /** DuckDB reads such a decimal as a double. */
  boolean isWideDecimal() {
    return precision > ColumnType.MAX_PRECISION
        && physicalType.endsWith("BYTE_ARRAY")
        && type.startsWith("DOUBLE");
  }

  Stream<ParquetSchema> leaves(Predicate<ParquetSchema> wanted) {
    return children.isEmpty()
        ? Stream.of(this).filter(wanted)
        : children.stream().flatMap(child -> child.leaves(wanted));
  }

  /** Replaces each single value in the JSON that DuckDB makes of this element. */
  JsonNode mapLeaves(JsonNode value, BiFunction<ParquetSchema, JsonNode, JsonNode> mapping) {
    if (value.isArray()) {
      ArrayNode array = Json.array();
      value.forEach(element -> array.add(mapLeaves(element, mapping)));
      return array;
    }
    if (value.isNull() || type.startsWith("VARIANT")) {
      return value;
    }
    if (children.isEmpty()) {
      return mapping.apply(this, value);
    }
    // A list or a map has levels in the schema that its values do not have.
    if (children.size() == 1 && children.get(0).elementType().equals(elementType())) {
      return children.get(0).mapLeaves(value, mapping);
    }
    boolean map = type.startsWith("MAP(") && children.size() == 2;
    if (!value.isObject() || (!map && value.size() != children.size())) {
      return value;
    }
    ObjectNode object = Json.object();
    int index = 0;
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      String key = field.getKey();
      String name = map ? children.get(0).mapLeaves(new TextNode(key), mapping).asText() : key;
      object.set(name, children.get(map ? 1 : index++).mapLeaves(field.getValue(), mapping));
    }
    return object;
  }

  private String elementType() {
    int end = type.length();
    while (type.startsWith("[]", end - 2)) {
      end -= 2;
    }
    return type.substring(0, end);
  }
}
