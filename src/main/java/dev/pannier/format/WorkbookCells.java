package dev.pannier.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.shape.Numbers;
import dev.pannier.shape.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;

/** A worksheet's cells as the values that its author sees. */
final class WorkbookCells {
  /** What a number format makes of a number. */
  private enum Shown {
    NUMBER,
    PADDED,
    DATE,
    DATE_AND_TIME,
    TIME
  }

  private static final long DAY_MILLIS = 86_400_000;
  private static final int LAST_SERIAL = 2_958_465;
  private static final int SURE_DIGITS = 15;
  private static final int DOUBLE_DIGITS = 17;
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final boolean from1904;
  private final Map<Integer, Shown> formats = new HashMap<>();

  WorkbookCells(boolean from1904) {
    this.from1904 = from1904;
  }

  JsonNode value(Cell cell) {
    Object value = cell.getValue();
    if (value instanceof BigDecimal number) {
      return number(number, cell);
    }
    if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    }
    if (value == null
        && cell.getType() == CellType.FORMULA
        && cell.getRawValue() == null
        && cell.getFormula() != null) {
      throw new Malformed(
          cell.getAddress().getRow() + 1L,
          "the formula in "
              + cell.getAddress()
              + " has no saved result. Open the workbook in a spreadsheet program and save it");
    }
    String text = value == null ? "" : Words.trim(unescape(value.toString()));
    return text.isEmpty()
        ? NullNode.instance
        : text.equals("NULL") ? Row.NULL_WORD : new TextNode(text);
  }

  /** The format writes what XML cannot hold, such as a carriage return, as _x000D_. */
  private static String unescape(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))))
        : text;
  }

  private JsonNode number(BigDecimal number, Cell cell) {
    Integer id = cell.getDataFormatId();
    String code = requireNonNullElse(cell.getDataFormatString(), "");
    Shown shown =
        id == null ? Shown.NUMBER : formats.computeIfAbsent(id, unused -> shown(id, code));
    double serial = number.doubleValue();
    if (shown == Shown.NUMBER
        || serial < 0
        || (shown != Shown.PADDED && serial >= LAST_SERIAL + 1)) {
      return DecimalNode.valueOf(shortest(number));
    }
    if (shown == Shown.PADDED) {
      String digits = shortest(number).toString();
      return digits.length() < code.length() && digits.chars().allMatch(Character::isDigit)
          ? new TextNode("0".repeat(code.length() - digits.length()) + digits)
          : DecimalNode.valueOf(shortest(number));
    }
    // A serial number is exact to about a microsecond, and spreadsheets show milliseconds.
    long millis = Math.round(serial * DAY_MILLIS);
    if (shown == Shown.TIME || (serial < 1 && !from1904)) {
      return new TextNode(clock(millis));
    }
    // Serial 60 is 29 February 1900, a day that only spreadsheets know.
    LocalDate origin =
        from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, serial < 60 ? 31 : 30);
    String day = origin.plusDays(millis / DAY_MILLIS).toString();
    return new TextNode(
        shown == Shown.DATE && millis % DAY_MILLIS == 0
            ? day
            : day + "T" + clock(millis % DAY_MILLIS));
  }

  private static String clock(long millis) {
    String time =
        DateTimeFormatter.ISO_LOCAL_TIME.format(
            LocalTime.ofNanoOfDay(millis % DAY_MILLIS * 1_000_000));
    return millis < DAY_MILLIS ? time : millis / 3_600_000 + time.substring(2);
  }

  private static Shown shown(int id, String code) {
    if (code.isEmpty()) {
      // The built-in formats of East Asian locales, which the library does not list.
      boolean asian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
      return id == 32 || id == 33 ? Shown.TIME : asian ? Shown.DATE : Shown.NUMBER;
    }
    if (code.matches("00+")) {
      return Shown.PADDED;
    }
    String letters = LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean time = letters.contains("h") || letters.contains("s");
    if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !time)) {
      return time ? Shown.DATE_AND_TIME : Shown.DATE;
    }
    return time ? Shown.TIME : Shown.NUMBER;
  }

  /** Spreadsheets write 17 digits of a binary number: 1.1 is saved as 1.1000000000000001. */
  private static BigDecimal shortest(BigDecimal written) {
    if (written.scale() > 0
        && written.precision() > SURE_DIGITS
        && written.precision() <= DOUBLE_DIGITS) {
      for (int digits = SURE_DIGITS; digits < written.precision(); digits++) {
        BigDecimal rounded = written.round(new MathContext(digits));
        if (rounded.doubleValue() == written.doubleValue()) {
          return Numbers.normal(rounded);
        }
      }
    }
    return Numbers.normal(written);
  }
}
