package dev.pannier.format.table;

import static dev.pannier.format.table.Evidence.firstKnown;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.format.ReadContext;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.ColumnStyle.Content;
import dev.pannier.values.DatePattern;
import dev.pannier.values.Names;
import dev.pannier.values.SerialDates;
import dev.pannier.values.Spelling;
import dev.pannier.values.TextFormula;
import dev.pannier.values.plain.PlainText;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles how a table spells dates and numbers. For each column the route's options count first,
 * then its own values, then the file's other columns, then the route's earlier files.
 */
final class SpellingSurvey {

  private final List<String> headers;
  private final List<String> fields;
  private final String delimiter;
  private final ReadContext context;
  private final ColumnSurvey[] values;

  /** The columns that identify records and are known to hold dates. */
  private final int[] dateKeys;

  private final @Nullable DatePattern format;

  SpellingSurvey(List<String> headers, String delimiter, ReadContext context) {
    this.headers = headers;
    this.delimiter = delimiter;
    this.context = context;
    String dateFormat = context.options().dateFormat();
    fields = context.aliases().apply(headers);
    format = dateFormat == null ? null : DatePattern.of(dateFormat);
    values =
        fields.stream()
            .map(field -> new ColumnSurvey(format, context, identifies(field)))
            .toArray(ColumnSurvey[]::new);
    dateKeys =
        IntStream.range(0, values.length)
            .filter(column -> identifies(fields.get(column)))
            .filter(column -> context.expected(headers.get(column)) == Content.DATES)
            .toArray();
  }

  private boolean identifies(String field) {
    return Stream.concat(context.keyFields().stream(), context.partitionFields().stream())
        .anyMatch(name -> Names.closeness(name, List.of(field)) > 0);
  }

  /**
   * Takes each row of data, with one cell for each header, before it becomes a record. It rewrites
   * the cells from which a key is made before the file's spelling is known: ="00501" loses its
   * quotes, and a serial number in a key of dates becomes that date.
   */
  void add(CellRow row) {
    List<JsonNode> cells = row.cells();
    for (int column : dateKeys) {
      cells.set(column, withoutSerial(cells.get(column)));
    }
    for (int column = 0; column < values.length; column++) {
      JsonNode cell = cells.get(column);
      JsonNode unquoted = cell instanceof TextNode ? TextFormula.unquoted(cell) : null;
      if (unquoted == null) {
        values[column].add(cell, row.line());
      } else {
        cells.set(column, unquoted);
        values[column].addMarkedAsText(unquoted, row.line());
      }
    }
  }

  private JsonNode withoutSerial(JsonNode cell) {
    LocalDateTime time =
        PlainText.formOf(cell) == PlainText.Form.DAY ? null : SerialDates.read(cell);
    if (time == null || (format != null && format.read(cell.asText(), context.zone()) != null)) {
      return cell;
    }
    boolean wholeDay = time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return new TextNode(wholeDay ? time.toLocalDate().toString() : time.toString());
  }

  /** The file's spelling, with what earlier files showed; or a refusal of what nothing settles. */
  Spelling spelling(List<String> namesInUse) {
    List<SurveyedColumn> columns =
        IntStream.range(0, values.length).mapToObj(this::column).toList();
    DateOrders orders = DateOrders.of(columns, context);
    DecimalMarks marks = DecimalMarks.of(columns, delimiter, context);
    Map<String, Long> looseNames =
        headers.stream().collect(Collectors.groupingBy(Names::loose, Collectors.counting()));
    Map<String, ColumnStyle> styles = new HashMap<>(context.earlier().columns());
    for (SurveyedColumn column : columns) {
      column.refuseIfShortened(context);
      orders.refuseIfYearFirst(column);
      ColumnStyle style =
          new ColumnStyle(
              column.content(),
              orders.order(column),
              orders.dottedOrder(column),
              marks.mark(column),
              firstKnown("", column.earlier().unit(), column.values().numbers.unit()),
              column.traits(),
              column.key() ? column.values().shortYears.forKey(column.earlier().keyYears()) : null);
      String loose = Names.loose(column.header());
      styles.remove(column.header());
      styles.put(looseNames.getOrDefault(loose, 0L) > 1 ? column.header() : loose, style);
    }
    for (SurveyedColumn column : columns) {
      if (context.expected(column.header()) == Content.UNKNOWN) {
        column.values().remark(column.header(), context);
      }
    }
    return new Spelling(
        true, context.zone(), namesInUse, Map.of(), context.layout(styles, delimiter), null);
  }

  private SurveyedColumn column(int index) {
    String header = headers.get(index);
    ColumnStyle earlier =
        requireNonNullElse(context.earlier().column(header), ColumnStyle.of(Content.UNKNOWN));
    Content declared = context.declared().apply(header);
    Content shown = values[index].content(context.statedMark());
    Content content = firstKnown(Content.UNKNOWN, earlier.content(), declared, shown);
    String field = fields.get(index);
    Content expected = firstKnown(Content.UNKNOWN, declared, content);
    return new SurveyedColumn(
        header, field, identifies(field), values[index], earlier, content, expected);
  }
}
