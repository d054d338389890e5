package dev.pannier.format.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.format.LongNumbers;
import dev.pannier.format.Tally;
import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.Numbers;
import dev.pannier.values.SerialDates;
import dev.pannier.values.ValueWords;
import dev.pannier.values.WrittenNumber;
import java.math.BigDecimal;

/** What the numbers of one column show of their marks and units, and whether they may be codes. */
final class NumberSurvey {
  private static final int SERIAL_DIGITS = 5;

  /** Numbers such as 6.718 and 6,718, which each decimal mark reads differently. */
  final Tally ambiguousPoints = new Tally();

  final Tally ambiguousCommas = new Tally();
  final LongNumbers longNumbers = new LongNumbers();

  /** The amounts that are not in the first one's unit. */
  final Tally otherUnits = new Tally();

  private final Tally plainNumbers = new Tally();
  private final Tally pointNumbers = new Tally();
  private final Tally commaNumbers = new Tally();
  private String firstUnit = "";
  private long labels;
  private boolean hasCodes;
  private boolean hasSureNumbers;
  private boolean hasFractions;
  private boolean allSerial = true;

  /** Takes a workbook's number, which has no spelling. */
  void add(BigDecimal number, long line) {
    addWhole(number.precision() - number.scale(), line);
    hasFractions |= number.scale() > 0;
  }

  void addWhole(int digits, long line) {
    plainNumbers.add(line);
    longNumbers.addWhole(digits);
    allSerial &= digits == SERIAL_DIGITS;
  }

  void addFraction(JsonNode cell, long line) {
    pointNumbers.add(line);
    hasSureNumbers = true;
    hasFractions = true;
    allSerial = allSerial && cell.asText().indexOf('.') == SERIAL_DIGITS;
  }

  /** Takes any other cell with its trimmed text, and says whether it is a number. */
  boolean add(JsonNode cell, String text, Numbers.Form form, long line) {
    boolean shortened = longNumbers.add(text, line);
    if (form != Numbers.Form.OTHER) {
      return false;
    }
    WrittenNumber byPoint = Numbers.scan(text, DecimalMark.POINT);
    WrittenNumber byComma = Numbers.scan(text, DecimalMark.COMMA);
    WrittenNumber number = byPoint == null ? byComma : byPoint;
    if (number == null) {
      return false;
    }
    if (byPoint == null || byComma == null) {
      (byPoint == null ? commaNumbers : pointNumbers).add(line);
      hasFractions |= !shortened && number.value().scale() > 0;
    } else if (byPoint.value().compareTo(byComma.value()) == 0) {
      plainNumbers.add(line);
    } else {
      (ValueWords.narrow(text).indexOf(',') < 0 ? ambiguousPoints : ambiguousCommas).add(line);
    }
    addUnit(number.unit(), line);
    allSerial = allSerial && SerialDates.read(cell) != null;
    if (number.doubt() == WrittenNumber.Doubt.LABEL) {
      labels++;
    } else if (!hasSureNumbers) {
      hasSureNumbers = number.doubt() == WrittenNumber.Doubt.NONE && !Numbers.resemblesCode(text);
      hasCodes |= !hasSureNumbers;
    }
    return true;
  }

  private void addUnit(String unit, long line) {
    if (firstUnit.isEmpty()) {
      firstUnit = unit;
    } else if (!unit.isEmpty() && !unit.equals(firstUnit)) {
      otherUnits.add(line);
    }
  }

  /** The mark that most of the numbers which show one have. */
  DecimalMark shownMark() {
    if (pointNumbers.count() == commaNumbers.count()) {
      return DecimalMark.UNKNOWN;
    }
    return pointNumbers.count() > commaNumbers.count() ? DecimalMark.POINT : DecimalMark.COMMA;
  }

  boolean needsMark() {
    return Tally.of(pointNumbers, commaNumbers, ambiguousPoints, ambiguousCommas).any();
  }

  /** The one currency of the amounts, or the percent sign; empty if there is none or several. */
  String unit() {
    return otherUnits.any() ? "" : firstUnit;
  }

  boolean hasFractions() {
    return hasFractions;
  }

  private boolean hasDecimalCommas(DecimalMark stated) {
    return (stated == DecimalMark.UNKNOWN ? shownMark() : stated) == DecimalMark.COMMA;
  }

  /** Those that are numbers under the stated mark, or else under the one shown. */
  Tally valid(DecimalMark stated) {
    Tally marked = hasDecimalCommas(stated) ? commaNumbers : pointNumbers;
    return Tally.of(plainNumbers, marked, ambiguousPoints, ambiguousCommas);
  }

  /** Those that would be numbers under the other mark. */
  Tally invalid(DecimalMark stated) {
    return hasDecimalCommas(stated) ? pointNumbers : commaNumbers;
  }

  boolean mayBeCodes(DecimalMark stated) {
    return (hasCodes && !hasSureNumbers) || labels == valid(stated).count();
  }

  boolean mayBeSerialDates() {
    return allSerial;
  }
}
