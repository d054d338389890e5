package dev.pannier.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.values.ColumnStyle.DateOrder;
import dev.pannier.values.ColumnStyle.DecimalMark;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class ValuePropertiesTest {
  private static final String SEED = "20260131";

  @Property(seed = SEED, tries = 10_000)
  void aNumberSurvivesEverySpelling(
      @ForAll long digits,
      @ForAll @IntRange(max = 12) int scale,
      @ForAll("marks") String marks,
      @ForAll boolean grouped) {
    BigDecimal number = BigDecimal.valueOf(digits, scale);
    DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ROOT);
    symbols.setGroupingSeparator(marks.charAt(0));
    symbols.setDecimalSeparator(marks.charAt(1));
    String written =
        new DecimalFormat((grouped ? "#,##0." : "0.") + "#".repeat(12), symbols).format(number);
    ValueReader reader =
        reader(DateOrder.UNKNOWN, marks.endsWith(",") ? DecimalMark.COMMA : DecimalMark.POINT);

    Value expected = new Value.Numeric(new BigDecimal(number.stripTrailingZeros().toPlainString()));
    assertThat(reader.infer(new TextNode(written))).isEqualTo(expected);
    assertThat(reader.infer(new TextNode(number.toString().replace('.', marks.charAt(1)))))
        .isEqualTo(expected);
    assertThat(reader(DateOrder.UNKNOWN, DecimalMark.UNKNOWN).infer(new TextNode(written)))
        .isIn(expected, Value.Plain.TEXT);
  }

  @Property(seed = SEED, tries = 10_000)
  void aDateSurvivesEverySpelling(
      @ForAll @IntRange(min = -365, max = 36_000) int epochDay,
      @ForAll("datePatterns") String pattern) {
    LocalDate day = LocalDate.ofEpochDay(epochDay);
    TextNode written = new TextNode(DateTimeFormatter.ofPattern(pattern, Locale.US).format(day));
    DateOrder order = pattern.startsWith("M") ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;

    assertThat(reader(order, DecimalMark.POINT).infer(written)).isEqualTo(new Value.Day(day));
    assertThat(reader(DateOrder.UNKNOWN, DecimalMark.POINT).infer(written))
        .isIn(new Value.Day(day), Value.Plain.TEXT);
    assertThat(DatePattern.of(pattern).read(written.textValue(), ZoneOffset.UTC))
        .isEqualTo(new Value.Day(day));
  }

  @Property(seed = SEED, tries = 10_000)
  void anInstantSurvivesEveryOffset(
      @ForAll @LongRange(min = -9_000_000_000L, max = 99_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos,
      @ForAll @IntRange(min = -48, max = 56) int quarterHours) {
    Instant instant = Instant.ofEpochSecond(seconds, nanos);
    TextNode written =
        new TextNode(instant.atOffset(ZoneOffset.ofTotalSeconds(quarterHours * 900)).toString());
    ValueReader reader = Spelling.json(ZoneId.of("Asia/Kathmandu")).reader("a");

    assertThat(reader.infer(written)).isEqualTo(new Value.Moment(instant));
    assertThat(Keys.canonical(written, () -> reader))
        .isEqualTo(Keys.canonical(new TextNode(instant.toString()), () -> reader));
  }

  @Property(seed = SEED, tries = 20_000)
  void anyCellIsReadWithoutAFault(@ForAll("nearValues") String cell) {
    ValueReader reader = reader(DateOrder.DAY_FIRST, DecimalMark.COMMA);
    Value value = reader.infer(new TextNode(cell));
    if (value instanceof Value.Numeric number) {
      assertThat(reader.declaredNumber(new TextNode(cell))).isEqualTo(number.value());
    }
    assertThat(Keys.part(new TextNode(cell), () -> reader) == null).isEqualTo(cell.isBlank());
  }

  @Property(seed = SEED, tries = 10_000)
  void aColumnNameFitsAndNamesItsField(@ForAll("fields") String field) {
    String column = Names.column(List.of(field));
    assertThat(column.getBytes(UTF_8).length).isBetween(1, Names.MAX_BYTES);
    assertThat(column).doesNotStartWith("_").matches("[\\p{L}\\p{M}\\p{N}_]+");
    assertThat(Names.closeness(column, List.of(field))).isGreaterThanOrEqualTo(2);
    assertThat(Names.snake(Names.snake(field))).isEqualTo(Names.snake(field));
    assertThat(Names.loose(" " + field.toUpperCase(Locale.ROOT))).isEqualTo(Names.loose(field));
  }

  @Provide
  Arbitrary<String> marks() {
    return Arbitraries.of(",.", ".,", " ,", "\u00a0,", "\u202f,", "'.");
  }

  @Provide
  Arbitrary<String> datePatterns() {
    return Arbitraries.of(
        "yyyy-MM-dd",
        "yyyy/M/d",
        "dd/MM/yyyy",
        "d/M/yy",
        "M/d/yyyy",
        "MM-dd-yy",
        "dd.MM.yyyy",
        "d MMM yyyy",
        "dd-MMM-yy",
        "MMMM d, yyyy",
        "EEE, d MMM yyyy");
  }

  @Provide
  Arbitrary<String> nearValues() {
    return Arbitraries.of(
            "0",
            "1",
            "12",
            "31",
            "000",
            "2026",
            "-",
            "+",
            ".",
            ",",
            "/",
            ":",
            " ",
            "T",
            "Z",
            "e",
            "Jan",
            "PM",
            "2026-01-31",
            "10:15")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<String> fields() {
    return Arbitraries.strings().withChars("abzABZ019 _-.$\"éÉßЖж名前").ofMaxLength(90);
  }

  private static ValueReader reader(DateOrder order, DecimalMark mark) {
    Spelling.Layout layout =
        new Spelling.Layout(
            Map.of("a", ColumnStyle.of(order, mark)),
            ",",
            null,
            DecimalMark.POINT,
            null,
            Spelling.Layout.EDITION);
    return new Spelling(true, ZoneOffset.UTC, List.of(), Map.of(), layout, null).reader("a");
  }
}
