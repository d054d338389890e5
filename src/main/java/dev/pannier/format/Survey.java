package dev.pannier.format;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.ReadOptions;
import dev.pannier.shape.DatePattern;
import dev.pannier.shape.Names;
import dev.pannier.shape.Spelling;
import dev.pannier.shape.Style;
import dev.pannier.shape.Style.Content;
import dev.pannier.shape.Style.DateOrder;
import dev.pannier.shape.Style.DecimalMark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Settles how a table spells dates and numbers. For each column the route's options count first,
 * then its own values, then the file's other columns, then the route's earlier files.
 */
final class Survey {
  /**
   * @param content the verdict that is stored
   * @param expected what the column is to be read as, which a declared type overrules
   */
  private record Column(
      String header, ColumnSurvey values, Style earlier, Content content, Content expected) {}

  private final List<String> headers;
  private final String delimiter;
  private final Reading reading;
  private final ColumnSurvey[] values;
  private final DateOrder statedOrder;
  private final DecimalMark statedMark;

  Survey(List<String> headers, String delimiter, Reading reading) {
    this.headers = headers;
    this.delimiter = delimiter;
    this.reading = reading;
    ReadOptions options = reading.options();
    DatePattern format = options.dateFormat() == null ? null : DatePattern.of(options.dateFormat());
    values =
        headers.stream()
            .map(header -> new ColumnSurvey(format, reading.zone()))
            .toArray(ColumnSurvey[]::new);
    statedOrder = format == null ? DateOrder.UNKNOWN : format.order();
    statedMark =
        options.decimalMark() == null
            ? DecimalMark.UNKNOWN
            : options.decimalMark().equals(",") ? DecimalMark.COMMA : DecimalMark.POINT;
  }

  /** Takes each row of data, with one cell for each header. */
  void add(Row row) {
    for (int column = 0; column < values.length; column++) {
      values[column].add(row.cells().get(column), row.line());
    }
  }

  /** The file's spelling, with what earlier files showed; or a refusal of what nothing settles. */
  Spelling spelling() {
    List<Column> columns = IntStream.range(0, values.length).mapToObj(this::column).toList();
    Set<DateOrder> orders =
        shown(columns, Content.DATES, column -> column.slashed.shown(), DateOrder.UNKNOWN);
    Set<DateOrder> dottedOrders =
        shown(columns, Content.DATES, column -> column.dotted.shown(), DateOrder.UNKNOWN);
    Set<DecimalMark> marks =
        shown(columns, Content.NUMBERS, ColumnSurvey::shownMark, DecimalMark.UNKNOWN);
    Set<DateOrder> earlierOrders = earlier(Content.DATES, Style::order, DateOrder.UNKNOWN);
    Set<DecimalMark> earlierMarks = earlier(Content.NUMBERS, Style::mark, DecimalMark.UNKNOWN);
    Map<String, Long> looseNames =
        headers.stream().collect(Collectors.groupingBy(Names::loose, Collectors.counting()));
    Map<String, Style> styles = new HashMap<>(reading.earlier().columns());
    for (Column column : columns) {
      Style style =
          new Style(
              column.content(),
              order(column, orders, earlierOrders),
              dottedOrder(column, dottedOrders),
              mark(column, marks, earlierMarks));
      String loose = Names.loose(column.header());
      styles.remove(column.header());
      styles.put(looseNames.getOrDefault(loose, 0L) > 1 ? column.header() : loose, style);
    }
    for (Column column : columns) {
      Reading.Remark remark = column.values().remark(column.header(), statedMark);
      if (remark != null && reading.expected(column.header()) == Content.UNKNOWN) {
        reading.remarks().accept(remark);
      }
    }
    return new Spelling(true, reading.zone(), Map.of(), reading.layout(styles, delimiter), null);
  }

  private Column column(int index) {
    String header = headers.get(index);
    Style earlier = requireNonNullElse(reading.earlier().column(header), Style.of(Content.UNKNOWN));
    Content declared = reading.declared().apply(header);
    Content content =
        firstKnown(Content.UNKNOWN, earlier.content(), declared, values[index].content(statedMark));
    return new Column(
        header, values[index], earlier, content, firstKnown(Content.UNKNOWN, declared, content));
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
        throw new Malformed(
            contrary.line(),
            "column '"
                + column.header()
                + "' has day and month the other way round from date_format");
      }
    }
    if (order == DateOrder.UNKNOWN && dates.ambiguous().any()) {
      throw new Malformed(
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
      throw new Malformed(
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
            delimiter.equals(",") ? DecimalMark.POINT : DecimalMark.UNKNOWN,
            keepsMark ? earlier : DecimalMark.UNKNOWN);
    Tally ambiguous = Tally.of(numbers.ambiguousPoints, numbers.ambiguousCommas);
    if (mark == DecimalMark.UNKNOWN && ambiguous.any() && column.expected() == Content.NUMBERS) {
      throw new Malformed(
          ambiguous.line(),
          "the numbers in column '"
              + column.header()
              + "' have three digits after a mark, which could be thousands or a fraction. Set"
              + " decimal_mark to \".\" or \",\"");
    }
    return mark;
  }

  private static <E> Set<E> shown(
      List<Column> columns, Content content, Function<ColumnSurvey, E> what, E unknown) {
    return columns.stream()
        .filter(column -> column.expected() == content)
        .map(column -> what.apply(column.values()))
        .filter(choice -> !choice.equals(unknown))
        .collect(Collectors.toSet());
  }

  private <E> Set<E> earlier(Content content, Function<Style, E> what, E unknown) {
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
