package dev.pannier.values;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.values.ColumnStyle.Content;
import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.Value.Plain;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads the values of one field of one extract. Threads may share it. */
public final class ValueReader {
  private static final Value TRUE = new Value.Flag(true);
  private static final Value FALSE = new Value.Flag(false);

  private final Spelling spelling;
  private final boolean cells;
  private final boolean holdsText;
  private final ZoneId zone;
  private final ColumnStyle style;
  private final TwoDigitYears years;
  private final @Nullable DatePattern format;
  private final @Nullable DatePattern forced;

  ValueReader(Spelling spelling, boolean holdsText, ColumnStyle style, TwoDigitYears years) {
    this.holdsText = holdsText;
    this.spelling = spelling;
    this.cells = spelling.cells();
    this.zone = spelling.zone().normalized();
    this.style = style;
    this.years = years;
    // Under a pattern such as yyyyMMdd, some of any column's numbers would pass for dates.
    this.format =
        style.content() == Content.NUMBERS ? null : pattern(spelling.layout().dateFormat());
    this.forced = pattern(spelling.forcedPattern());
  }

  private static @Nullable DatePattern pattern(@Nullable String written) {
    return written == null ? null : DatePattern.of(written);
  }

  /** The same reader, but one whose answers do not depend on the extract's date. */
  public ValueReader undated() {
    return new ValueReader(spelling, holdsText, style, TwoDigitYears.FIXED);
  }

  /**
   * Whether a cell means one thing in one file and another in the next, as 03/04/26 and 6,718 do.
   * Stored hashes depend on the answer.
   */
  public static boolean hasTwoReadings(String cell) {
    int start = cell.startsWith("-") ? 1 : 0;
    int mark = start;
    while (mark < cell.length() && mark < start + 4 && ValueWords.isDigit(cell.charAt(mark))) {
      mark++;
    }
    if (mark == start || mark == start + 4 || cell.length() < mark + 4) {
      return false;
    }
    char separator = cell.charAt(mark);
    if (cell.length() == mark + 4) {
      return (separator == '.' || separator == ',')
          && cell.charAt(start) != '0'
          && Numbers.isBare(cell);
    }
    boolean repeated = cell.charAt(mark + 2) == separator || cell.charAt(mark + 3) == separator;
    WrittenDate date = repeated ? WrittenDate.scan(cell) : null;
    return date != null && date.isAmbiguous();
  }

  /** Whether a cell is such a number with a unit or a sign around it, as 6,718 € is. */
  public static boolean isAmountWithTwoReadings(String cell) {
    int mark = Math.max(cell.lastIndexOf(','), cell.lastIndexOf('.'));
    return mark > 0
        && mark + 3 < cell.length()
        && ValueWords.isDigit(cell.charAt(mark + 3))
        && Numbers.form(cell) == Numbers.Form.OTHER
        && Numbers.read(cell, DecimalMark.UNKNOWN) == null
        && Numbers.read(cell, DecimalMark.POINT) != null;
  }

  /** Whether the cell is a number here, under a decimal comma. */
  public boolean readsWithComma(JsonNode cell) {
    return style.mark() == DecimalMark.COMMA && infer(cell) instanceof Value.Numeric;
  }

  /** What a value is by itself. Nothing is lost: 00501 and +4930 are text. */
  public Value infer(JsonNode raw) {
    String text = raw.textValue();
    if (text == null) {
      return amongDates(raw, typed(raw));
    }
    if (!cells) {
      return string(text);
    }
    String cell = ValueWords.trim(text);
    return style.content() == Content.TEXT ? amongText(cell) : amongDates(raw, cell(cell));
  }

  /** What a value is where something other than text is expected: strings are read like cells. */
  public Value parse(JsonNode raw) {
    String text = raw.textValue();
    if (text == null) {
      return amongDates(raw, typed(raw));
    }
    String cell = ValueWords.trim(text);
    return cell.isEmpty() || cell.equals("NULL") ? Plain.NULL : amongDates(raw, cell(cell));
  }

  /** What a value that was read is in a column of dates: a file's number may be a serial one. */
  public Value asDate(JsonNode raw, Value read) {
    return cells || spelling.layout().fileDate() != null
        ? SerialDates.orElse(raw, zone, read)
        : read;
  }

  private Value amongDates(JsonNode raw, Value read) {
    return style.content() == Content.DATES && !isFirstEdition() ? asDate(raw, read) : read;
  }

  private Value string(String text) {
    if (text.isEmpty() && !isFirstEdition()) {
      return Plain.NULL;
    }
    Value dated = byPattern(text, years);
    // JSON can write that number only as a string.
    return dated != null ? dated : text.equals("NaN") ? Plain.NOT_AVAILABLE : isoTime(text);
  }

  private boolean isFirstEdition() {
    return spelling.layout().edition() == Spelling.Layout.FIRST_EDITION;
  }

  /** One text for all the spellings of a single value, or null if it is empty. */
  public @Nullable String meaning(JsonNode raw) {
    Value value = infer(raw);
    boolean amongText = cells && style.content() == Content.TEXT;
    if (value == Plain.NULL || (value == Plain.NOT_AVAILABLE && !amongText)) {
      return null;
    }
    if (amongText || value instanceof Plain) {
      return UnicodeForms.normal(raw.asText());
    }
    if (value instanceof Value.Numeric number) {
      // Only a workbook's cells are JSON numbers, and format 1 stored those with all their noise.
      BigDecimal shown =
          cells && raw.isNumber() ? WorkbookNumbers.general(number.value()) : number.value();
      return shown.stripTrailingZeros().toString();
    }
    if (value instanceof Value.Flag flag) {
      return String.valueOf(flag.value());
    }
    return ((Value.Time) value).instant(zone).toString();
  }

  /** The number in a column declared numeric, where leading zeros and a plus sign are padding. */
  public @Nullable BigDecimal declaredNumber(JsonNode raw) {
    String text = raw.textValue();
    if (text == null) {
      return raw.isNumber() && number(raw) instanceof Value.Numeric number ? number.value() : null;
    }
    String cell = ValueWords.trim(text);
    if (isPlain(Numbers.form(cell))) {
      return Numbers.plainValue(cell);
    }
    BigDecimal number = inUnit(Numbers.scan(cell, style.mark(), /* padded= */ true));
    return number == null ? null : Numbers.normal(number);
  }

  /** Whether a program's spelling means here what it means to a program. */
  public boolean takesAsWritten(boolean number, boolean fraction) {
    return format == null
        && forced == null
        && (style.content() != Content.DATES || !number)
        && (!fraction || style.mark() != DecimalMark.COMMA);
  }

  /** Whether the source types the field's strings as text. A cell has no type. */
  public boolean holdsText() {
    return holdsText;
  }

  public ZoneId zone() {
    return zone;
  }

  /** The number that trimmed text is in a column of numbers, with the zeros it was written with. */
  @Nullable BigDecimal writtenNumber(String text) {
    WrittenNumber written =
        cells && style.content() == Content.NUMBERS ? Numbers.scan(text, style.mark()) : null;
    BigDecimal number = inUnit(written);
    return written == null || number == null || written.unit().isEmpty()
        ? number
        : Numbers.normal(number);
  }

  /** An amount is a number only in the currency of its column, and a percentage in none. */
  private @Nullable BigDecimal inUnit(@Nullable WrittenNumber number) {
    if (number == null) {
      return null;
    }
    String unit = style.unit().isEmpty() ? WrittenNumber.PERCENT : style.unit();
    return number.unit().isEmpty() || number.unit().equals(unit) ? number.value() : null;
  }

  /** The day or moment that trimmed text is in a column of dates; otherwise something else. */
  Value writtenTime(String text) {
    if (cells) {
      return style.content() == Content.DATES ? cell(text) : Plain.TEXT;
    }
    return requireNonNullElse(byPattern(text, TwoDigitYears.FIXED), Plain.TEXT);
  }

  private Value typed(JsonNode raw) {
    return switch (raw.getNodeType()) {
      case NULL, MISSING -> Plain.NULL;
      case BOOLEAN -> raw.booleanValue() ? TRUE : FALSE;
      case NUMBER -> {
        Value dated = forced == null ? null : forced.read(raw.asText(), years, zone);
        yield dated != null ? dated : number(raw);
      }
      case ARRAY, OBJECT -> Plain.JSON;
      default -> Plain.TEXT;
    };
  }

  private static Value number(JsonNode raw) {
    if ((raw.isDouble() || raw.isFloat()) && !Double.isFinite(raw.doubleValue())) {
      return Double.isNaN(raw.doubleValue()) ? Plain.NOT_AVAILABLE : Plain.TEXT;
    }
    return new Value.Numeric(
        Numbers.normal(raw.isFloat() ? new BigDecimal(raw.asText()) : raw.decimalValue()));
  }

  private Value cell(String text) {
    Value dated = byPattern(text, years);
    if (dated != null) {
      return dated;
    }
    Numbers.Form form = Numbers.form(text);
    if (isPlain(form)) {
      return new Value.Numeric(Numbers.plainValue(text));
    }
    BigDecimal number =
        form == Numbers.Form.OTHER ? inUnit(Numbers.scan(text, style.mark())) : null;
    if (number != null) {
      return new Value.Numeric(Numbers.normal(number));
    }
    WrittenDate date = WrittenDate.scan(text);
    return date != null ? date.value(style, years, zone) : word(text);
  }

  /** In a column of text, only what reads the same in every file is anything else. */
  private Value amongText(String text) {
    if (isPlain(Numbers.form(text)) && !style.traits().contains(ColumnStyle.Trait.MARKED_AS_TEXT)) {
      return new Value.Numeric(Numbers.plainValue(text));
    }
    Value time = isoTime(text);
    return time != Plain.TEXT ? time : word(text);
  }

  private boolean isPlain(Numbers.Form form) {
    return form == Numbers.Form.WHOLE
        || (form == Numbers.Form.FRACTION && style.mark() != DecimalMark.COMMA);
  }

  private @Nullable Value byPattern(String text, TwoDigitYears among) {
    Value value = forced == null ? null : forced.read(text, among, zone);
    return value != null || format == null ? value : format.read(text, among, zone);
  }

  private Value isoTime(String text) {
    WrittenDate date = text.length() >= 10 && text.charAt(4) == '-' ? WrittenDate.scan(text) : null;
    return date != null && date.form() == WrittenDate.Form.ISO
        ? date.value(style, years, zone)
        : Plain.TEXT;
  }

  private static Value word(String text) {
    if (ValueWords.isFlag(text)) {
      return text.length() == 4 ? TRUE : FALSE;
    }
    return ValueWords.isNotAvailable(text) ? Plain.NOT_AVAILABLE : Plain.TEXT;
  }
}
