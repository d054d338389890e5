package dev.pannier.format.parquet;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.format.LongNumbers;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.io.Json;
import dev.pannier.io.Limits;
import dev.pannier.record.Entry;
import dev.pannier.record.RawRecord;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Parquet, through the reader that DuckDB has built in. */
public final class ParquetFile {
  private static final int SAMPLE_RECORDS = 100;

  /** A column: the SQL that gives its values as text, and what turns that text into JSON. */
  private record Column(
      @Nullable ColumnType type, String expression, Function<String, JsonNode> value) {}

  private ParquetFile() {}

  public static Spelling read(Path path, ReadContext context, Consumer<Entry> entries)
      throws IOException {
    Path copy = path.resolveSibling(path.getFileName() + ".exact");
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      ParquetSchema schema = schema(statement, path);
      Set<Integer> wide =
          schema.leaves(ParquetSchema::isWideDecimal).map(ParquetSchema::position).collect(toSet());
      if (!wide.isEmpty()) {
        try (InputStream original = Files.newInputStream(path)) {
          Files.copy(original, copy);
        }
        ParquetDecimals.declareAsBytes(copy, wide);
      }
      String file = literal(wide.isEmpty() ? path : copy);
      String source = "read_parquet(" + file + ", hive_partitioning = false)";
      Map<String, Column> columns = describe(statement, source, schema, context.zone());

      String select = columns.values().stream().map(Column::expression).collect(joining(", "));
      Map<String, ColumnStyle> styles = new HashMap<>(context.earlier().columns());
      ColumnStyle unknown = ColumnStyle.of(ColumnStyle.Content.UNKNOWN);
      columns.keySet().forEach(name -> styles.putIfAbsent(Names.loose(name), unknown));
      try (ResultSet rows = statement.executeQuery("SELECT " + select + " FROM " + source)) {
        stream(rows, columns, context, entries.andThen(entry -> noteLongNumbers(entry, styles)));
      }
      Map<String, ColumnType> types = new HashMap<>();
      columns.forEach((name, column) -> types.compute(name, (key, absent) -> column.type()));
      return context.typedSpelling(List.copyOf(columns.keySet()), types, styles);
    } catch (SQLException e) {
      throw damaged(e);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private static void noteLongNumbers(Entry entry, Map<String, ColumnStyle> styles) {
    if (entry instanceof Entry.Received received && received.line() <= SAMPLE_RECORDS) {
      JsonNode record = received.record().toObject();
      record.forEachEntry((name, value) -> LongNumbers.note(name, value, styles));
    }
  }

  static MalformedInput damaged(@Nullable Throwable cause) {
    return new MalformedInput(
        0,
        "this is not a Parquet file that can be read; it may be cut off (--verbose shows more)",
        cause);
  }

  /** A failure here is not the file's. */
  private static Connection connect() throws IOException {
    Properties settings = new Properties();
    settings.setProperty("jdbc_stream_results", "true");
    settings.setProperty("memory_limit", "1GB");
    settings.setProperty("autoinstall_known_extensions", "false");
    try {
      return DriverManager.getConnection("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      throw new IOException("DuckDB, which reads Parquet files, does not start", e);
    }
  }

  private static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  private static ParquetSchema schema(Statement statement, Path path) throws SQLException {
    String query =
        "SELECT %s FROM parquet_schema(%s) ORDER BY 1"
            .formatted(ParquetSchema.COLUMNS, literal(path));
    try (ResultSet elements = statement.executeQuery(query)) {
      return ParquetSchema.read(elements, 0);
    }
  }

  private static Map<String, Column> describe(
      Statement statement, String source, ParquetSchema schema, ZoneId zone) throws SQLException {
    if (schema.children().size() > Limits.COLUMNS) {
      throw MalformedInput.tooWide(0);
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    try (ResultSet described = statement.executeQuery("DESCRIBE SELECT * FROM " + source)) {
      for (ParquetSchema element : schema.children()) {
        if (!described.next()) {
          throw damaged(null);
        }
        String type = described.getString(2);
        boolean digits = element.isWideDecimal() && type.equals("BLOB");
        Column column = column("#" + (columns.size() + 1), digits ? "VARCHAR" : type);
        columns.put(described.getString(1), exact(column, element, zone));
      }
    }
    return columns;
  }

  /** Restores what DuckDB's types lose, at any depth of the column's values. */
  private static Column exact(Column column, ParquetSchema element, ZoneId zone) {
    // In UTC a time means the same without its Z, and that is how stored records have it.
    boolean utc = zone.normalized().equals(ZoneOffset.UTC);
    Predicate<ParquetSchema> inexact = leaf -> leaf.isWideDecimal() || (leaf.isInt96() && !utc);
    if (element.leaves(inexact).findAny().isEmpty()) {
      return column;
    }
    // The values of a wide decimal decide its type, since no column has room for all it could hold.
    return new Column(
        element.isWideDecimal() ? null : column.type(),
        column.expression(),
        text ->
            element.mapLeaves(
                column.value().apply(text),
                (leaf, value) -> inexact.test(leaf) ? exact(leaf, value.asText()) : value));
  }

  private static JsonNode exact(ParquetSchema leaf, String text) {
    return leaf.isInt96()
        ? new TextNode(text.replace(' ', 'T') + "Z")
        : DecimalNode.valueOf(ParquetDecimals.read(text, leaf.scale()));
  }

  private static Column column(String position, String type) {
    String text = position + "::VARCHAR";
    if (type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION|JSON|VARIANT).*")) {
      return new Column(null, "to_json(" + position + ")::VARCHAR", Json::parse);
    }
    if (type.startsWith("DECIMAL")) {
      return new Column(ColumnType.parse(type), text, ParquetFile::number);
    }
    if (type.startsWith("TIMESTAMP")) {
      Function<String, String> iso = time -> time.replace(' ', 'T').replace("+00", "Z");
      return new Column(ColumnType.TIMESTAMP, text, iso.andThen(TextNode::new));
    }
    return switch (type) {
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER" ->
          new Column(ColumnType.BIGINT, text, ParquetFile::number);
      case "UBIGINT" -> new Column(ColumnType.decimal(20, 0), text, ParquetFile::number);
      case "FLOAT", "DOUBLE" -> new Column(ColumnType.DOUBLE, text, ParquetFile::number);
      case "BOOLEAN" ->
          new Column(ColumnType.BOOLEAN, text, flag -> BooleanNode.valueOf(flag.equals("true")));
      case "DATE" -> new Column(ColumnType.DATE, text, TextNode::new);
      case "BLOB" -> new Column(ColumnType.TEXT, "to_base64(" + position + ")", TextNode::new);
      case "NULL", "\"NULL\"" -> new Column(null, text, TextNode::new);
      default -> new Column(ColumnType.TEXT, text, TextNode::new);
    };
  }

  /** JSON has no number for NaN or an infinity, so they are kept as text. */
  private static JsonNode number(String text) {
    return switch (text) {
      case "nan", "-nan" -> new TextNode("NaN");
      case "inf" -> new TextNode("Infinity");
      case "-inf" -> new TextNode("-Infinity");
      default -> DecimalNode.valueOf(new BigDecimal(text));
    };
  }

  private static void stream(
      ResultSet rows, Map<String, Column> byName, ReadContext context, Consumer<Entry> entries)
      throws SQLException {
    List<String> names = List.copyOf(byName.keySet());
    List<Column> columns = List.copyOf(byName.values());
    Set<String> nullValues = Set.copyOf(context.options().nullValues());
    for (long number = 1; rows.next(); number++) {
      List<JsonNode> values = new ArrayList<>(columns.size());
      long size = 0;
      String unreadable = null;
      for (Column column : columns) {
        String text = rows.getString(values.size() + 1);
        size += text == null ? 0 : text.length();
        if (size > Limits.RECORD_BYTES) {
          throw MalformedInput.tooLarge(number);
        }
        try {
          values.add(
              text == null || nullValues.contains(text)
                  ? NullNode.instance
                  : column.value().apply(text));
        } catch (UncheckedIOException | NumberFormatException e) {
          unreadable = names.get(values.size());
          values.add(new TextNode(text));
        }
      }
      RawRecord record = new RawRecord(names, values);
      if (unreadable == null) {
        entries.accept(new Entry.Received(record, number));
      } else {
        String reason =
            "'%s' holds NaN, an infinity or nesting past the limit of %s levels"
                .formatted(unreadable, Limits.NESTING);
        entries.accept(new Entry.Unreadable(record.toObject().toString(), reason, number));
      }
    }
  }
}
