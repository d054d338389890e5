package dev.pannier.format.table;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.config.ReadOptions;
import dev.pannier.format.MalformedInput;
import dev.pannier.format.ReadContext;
import dev.pannier.format.Tally;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.ColumnStyle.Content;
import dev.pannier.values.ColumnStyle.DateOrder;
import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.DatePattern;
import dev.pannier.values.Names;
import dev.pannier.values.SerialDates;
import dev.pannier.values.Spelling;
import dev.pannier.values.TextFormula;
import dev.pannier.values.WrittenNumber;
import dev.pannier.values.plain.PlainText;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Settles how a table spells dates and numbers. For each column the route's options count first,
 * then its own values, then the file's other columns, then the route's earlier files.
 */
final class SpellingSurvey {
  /**
   * @param field the header, or the field that it is an alias of
   * @param content the verdict that is stored
   * @param expected what the column is to be read as, which a declared type overrules
   */
  private record Column(
      String header,
      String field,
      ColumnSurvey values,
      ColumnStyle earlier,
      Content content,
      Content expected) {}

  private static final Set<String> UNITS_WITH_POINT =
      Set.of("", WrittenNumber.PERCENT, "$", "USD", "GBP");

  private final List<String> headers;
  private final List<String> fields;
  private final String delimiter;
  private final ReadContext reading;
  private final ColumnSurvey[] values;

  /** The columns that identify records and are known to hold dates. */
  private final int[] dateKeys;

  private final @Nullable DatePattern format;
  private final DateOrder statedOrder;
  private final DecimalMark statedMark;

  SpellingSurvey(List<String> headers, String delimiter, ReadContext reading) {
    this.headers = headers;
    this.delimiter = delimiter;
    this.reading = reading;
    ReadOptions options = reading.options();
    fields = reading.aliases().apply(headers);
    format = options.dateFormat() == null ? null : DatePattern.of(options.dateFormat());
    values =
        fields.stream()
            .map(
                field ->
                    new ColumnSurvey(format, reading.zone(), reading.fileDate(), identifies(field)))
            .toArray(ColumnSurvey[]::new);
    dateKeys =
        IntStream.range(0, values.length)
            .filter(column -> identifies(fields.get(column)))
            .filter(column -> reading.expected(headers.get(column)) == Content.DATES)
            .toArray();
    statedOrder = format == null ? DateOrder.UNKNOWN : format.order();
    statedMark =
        options.decimalMark() == null
            ? DecimalMark.UNKNOWN
            : options.decimalMark().equals(",") ? DecimalMark.COMMA : DecimalMark.POINT;
  }

  private boolean identifies(String field) {
    return isAmong(reading.keyFields(), field) || isAmong(reading.partitionFields(), field);
  }

  private static boolean isAmong(List<String> written, String field) {
    return written.stream().anyMatch(name -> Names.closeness(name, List.of(field)) > 0);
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
    if (time == null || (format != null && format.read(cell.asText(), reading.zone()) != null)) {
      return cell;
    }
    boolean wholeDay = time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return new TextNode(wholeDay ? time.toLocalDate().toString() : time.toString());
  }

  /** The file's spelling, with what earlier files showed; or a refusal of what nothing settles. */
  Spelling spelling(List<String> namesInUse) {
    List<Column> columns = IntStream.range(0, values.length).mapToObj(this::column).toList();
    Set<DateOrder> orders =
        shown(columns, Content.DATES, column -> column.slashed.shown(), DateOrder.UNKNOWN);
    Set<DateOrder> dottedOrders =
        shown(columns, Content.DATES, column -> column.dotted.shown(), DateOrder.UNKNOWN);
    Set<DecimalMark> marks =
        shown(columns, Content.NUMBERS, ColumnSurvey::shownMark, DecimalMark.UNKNOWN);
    Set<DateOrder> earlierOrders = earlier(Content.DATES, ColumnStyle::order, DateOrder.UNKNOWN);
    Set<DecimalMark> earlierMarks =
        earlier(Content.NUMBERS, ColumnStyle::mark, DecimalMark.UNKNOWN);
    Map<String, Long> looseNames =
        headers.stream().collect(Collectors.groupingBy(Names::loose, Collectors.counting()));
    Map<String, ColumnStyle> styles = new HashMap<>(reading.earlier().columns());
    for (Column column : columns) {
      refuseIfShortened(column);
      refuseIfYearFirst(column);
      ColumnStyle style =
          new ColumnStyle(
              column.content(),
              order(column, orders, earlierOrders),
              dottedOrder(column, dottedOrders),
              mark(column, marks, earlierMarks),
              firstKnown("", column.earlier().unit(), column.values().unit()),
              traits(column),
              identifies(column.field())
                  ? column.values().shortYears.forKey(column.earlier().keyYears())
                  : null);
      String loose = Names.loose(column.header());
      styles.remove(column.header());
      styles.put(looseNames.getOrDefault(loose, 0L) > 1 ? column.header() : loose, style);
    }
    for (Column column : columns) {
      ReadContext.Remark remark = column.values().remark(column.header(), statedMark);
      if (remark != null && reading.expected(column.header()) == Content.UNKNOWN) {
        reading.remarks().accept(remark);
      }
    }
    return new Spelling(
        true, reading.zone(), namesInUse, Map.of(), reading.layout(styles, delimiter), null);
  }

  private Column column(int index) {
    String header = headers.get(index);
    ColumnStyle earlier =
        requireNonNullElse(reading.earlier().column(header), ColumnStyle.of(Content.UNKNOWN));
    Content declared = reading.declared().apply(header);
    Content content =
        firstKnown(Content.UNKNOWN, earlier.content(), declared, values[index].content(statedMark));
    return new Column(
        header,
        fields.get(index),
        values[index],
        earlier,
        content,
        firstKnown(Content.UNKNOWN, declared, content));
  }

  private static Set<ColumnStyle.Trait> traits(Column column) {
    Set<ColumnStyle.Trait> traits = EnumSet.noneOf(ColumnStyle.Trait.class);
    traits.addAll(column.earlier().traits());
    if (column.values().longNumbers.any() && !column.values().hasFractions()) {
      traits.add(ColumnStyle.Trait.LONG_NUMBERS);
    }
    if (column.values().isMarkedAsText()) {
      traits.add(ColumnStyle.Trait.MARKED_AS_TEXT);
    }
    return traits;
  }

  private void refuseIfShortened(Column column) {
    boolean key = identifies(column.field());
    Tally shortened = column.values().longNumbers.shortened(key);
    if (!shortened.any()) {
      return;
    }
    boolean needsDigits =
        (traits(column).contains(ColumnStyle.Trait.LONG_NUMBERS) || mayHaveHadLongNumbers(column))
            && !reading.approximate().test(column.field());
    if (key || needsDigits) {
      throw new MalformedInput(
          shortened.line(),
          "column '%s' holds %s, and this line has one in scientific notation, without its last digits. A spreadsheet does that when it saves a file. Deliver the original export%s"
              .formatted(
                  column.header(),
                  key ? "keys" : "long whole numbers",
                  key ? "" : ", or declare the column as double if rounded values will do"));
    }
  }

  /** The first edition did not note lengths, but a column without a mark had only whole numbers. */
  private boolean mayHaveHadLongNumbers(Column column) {
    return reading.earlier().edition() == Spelling.Layout.FIRST_EDITION
        && column.earlier().content() == Content.NUMBERS
        && column.earlier().mark() == DecimalMark.UNKNOWN;
  }

  private void refuseIfYearFirst(Column column) {
    ShortYears years = column.values().shortYears;
    if (column.expected() == Content.DATES
        && statedOrder == DateOrder.UNKNOWN
        && years.suggestYearFirst(column.earlier().content() == Content.DATES)) {
      throw new MalformedInput(
          years.doubtfulLine(),
          "the dates in column '%s' seem to have their year first, since they lie years apart otherwise. Set date_format to how they are written, with their time if they have one: yy-MM-dd or dd/MM/yy, for example"
              .formatted(column.header()));
    }
  }

  private DateOrder order(Column column, Set<DateOrder> inFile, Set<DateOrder> inEarlierFiles) {
    ColumnSurvey.Orders dates = column.values().slashed;
    DateOrder earlier = column.earlier().order();
    DateOrder order =
        firstKnown(
            DateOrder.UNKNOWN,
            statedOrder,
            dates.shown(),
            // Where the route's columns are known to differ, one says nothing of another.
            inEarlierFiles.size() > 1 ? earlier : DateOrder.UNKNOWN,
            only(inFile, DateOrder.UNKNOWN),
            earlier,
            only(inEarlierFiles, DateOrder.UNKNOWN));
    if (column.expected() != Content.DATES) {
      return order;
    }
    if (statedOrder == DateOrder.UNKNOWN) {
      refuseIfMixed(column, dates);
    } else {
      Tally contrary = statedOrder == DateOrder.DAY_FIRST ? dates.monthFirst() : dates.dayFirst();
      boolean becomeDeadLetters =
          dates.areMixed() && reading.expected(column.header()) == Content.DATES;
      if (contrary.any() && !becomeDeadLetters) {
        throw new MalformedInput(
            contrary.line(),
            "column '"
                + column.header()
                + "' has day and month the other way round from date_format");
      }
    }
    if (order == DateOrder.UNKNOWN && dates.ambiguous().any()) {
      throw new MalformedInput(
          dates.ambiguous().line(),
          "the dates in column '"
              + column.header()
              + "' could be day first or month first. Set date_format, such as dd/MM/yyyy or"
              + " MM/dd/yyyy");
    }
    return order;
  }

  /**
   * Dates with dots are day first unless something says otherwise, as they are nearly everywhere.
   */
  private DateOrder dottedOrder(Column column, Set<DateOrder> inFile) {
    if (column.expected() == Content.DATES) {
      refuseIfMixed(column, column.values().dotted);
    }
    boolean stated = requireNonNullElse(reading.options().dateFormat(), "").contains("d.");
    return firstKnown(
        DateOrder.UNKNOWN,
        stated ? statedOrder : DateOrder.UNKNOWN,
        column.values().dotted.shown(),
        only(inFile, DateOrder.UNKNOWN),
        column.earlier().dottedOrder());
  }

  private static void refuseIfMixed(Column column, ColumnSurvey.Orders dates) {
    if (dates.areMixed()) {
      throw new MalformedInput(
          Math.max(dates.dayFirst().line(), dates.monthFirst().line()),
          "column '"
              + column.header()
              + "' has a day-first date on line "
              + dates.dayFirst().line()
              + " and a month-first date on line "
              + dates.monthFirst().line()
              + ". Mend the file, or set date_format and declare the column's type");
    }
  }

  private DecimalMark mark(
      Column column, Set<DecimalMark> inFile, Set<DecimalMark> inEarlierFiles) {
    ColumnSurvey numbers = column.values();
    DecimalMark earlier = column.earlier().mark();
    boolean savedAlike = delimiter.equals(reading.earlier().delimiter());
    if (!numbers.needsMark()) {
      return savedAlike && (inFile.isEmpty() || inFile.contains(earlier))
          ? earlier
          : DecimalMark.UNKNOWN;
    }
    // A file saved another way may have changed its mark too, unless it still uses the old one.
    boolean keepsMark =
        savedAlike
            || !(earlier == DecimalMark.POINT ? numbers.ambiguousCommas : numbers.ambiguousPoints)
                .any();
    DecimalMark mark =
        firstKnown(
            DecimalMark.UNKNOWN,
            statedMark,
            numbers.shownMark(),
            savedAlike && inEarlierFiles.size() > 1 ? earlier : DecimalMark.UNKNOWN,
            only(inFile, DecimalMark.UNKNOWN),
            savedAlike ? earlier : DecimalMark.UNKNOWN,
            savedAlike ? only(inEarlierFiles, DecimalMark.UNKNOWN) : DecimalMark.UNKNOWN,
            delimiter.equals(",") && !mayGroupWithPoints(numbers)
                ? DecimalMark.POINT
                : DecimalMark.UNKNOWN,
            keepsMark ? earlier : DecimalMark.UNKNOWN);
    Tally ambiguous = Tally.of(numbers.ambiguousPoints, numbers.ambiguousCommas);
    if (mark == DecimalMark.UNKNOWN && ambiguous.any() && column.expected() == Content.NUMBERS) {
      throw new MalformedInput(
          ambiguous.line(),
          "the numbers in column '"
              + column.header()
              + "' have three digits after a mark, which could be thousands or a fraction. Set"
              + " decimal_mark to \".\" or \",\"");
    }
    return mark;
  }

  /** A price of 1.200 € is more likely twelve hundred than a fraction, whatever the delimiter. */
  private static boolean mayGroupWithPoints(ColumnSurvey numbers) {
    return numbers.ambiguousPoints.any() && !UNITS_WITH_POINT.contains(numbers.unit());
  }

  private static <E> Set<E> shown(
      List<Column> columns, Content content, Function<ColumnSurvey, E> what, E unknown) {
    return columns.stream()
        .filter(column -> column.expected() == content)
        .map(column -> what.apply(column.values()))
        .filter(choice -> !choice.equals(unknown))
        .collect(Collectors.toSet());
  }

  private <E> Set<E> earlier(Content content, Function<ColumnStyle, E> what, E unknown) {
    return reading.earlier().columns().values().stream()
        .filter(style -> style.content() == content)
        .map(what)
        .filter(choice -> !choice.equals(unknown))
        .collect(Collectors.toSet());
  }

  private static <E> E only(Set<E> choices, E unknown) {
    return choices.size() == 1 ? choices.iterator().next() : unknown;
  }

  @SafeVarargs
  private static <E> E firstKnown(E unknown, E... choices) {
    for (E choice : choices) {
      if (!choice.equals(unknown)) {
        return choice;
      }
    }
    return unknown;
  }
}
