package dev.pannier.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.shape.Canonical;
import dev.pannier.shape.DatePattern;
import dev.pannier.shape.Numbers;
import dev.pannier.shape.PlainText;
import dev.pannier.shape.Style.Content;
import dev.pannier.shape.Style.DateOrder;
import dev.pannier.shape.Style.DecimalMark;
import dev.pannier.shape.Words;
import dev.pannier.shape.WrittenDate;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column show by themselves. */
final class ColumnSurvey {
  /** Numbers that are as likely a code, an IP address or a phone number. */
  private static final Pattern CODE =
      Pattern.compile("\\d{2,}[eE]\\d+|\\d{1,3}(\\.[012]\\d\\d){3}|\\d{3}( \\d{3}){2,}");

  /** The dates that show which of day and month comes first, and those that need to be told. */
  record Orders(Tally dayFirst, Tally monthFirst, Tally ambiguous) {
    Orders() {
      this(new Tally(), new Tally(), new Tally());
    }

    DateOrder shown() {
      if (dayFirst.any() == monthFirst.any()) {
        return DateOrder.UNKNOWN;
      }
      return dayFirst.any() ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
    }

    boolean areMixed() {
      return dayFirst.any() && monthFirst.any();
    }
  }

  final Orders slashed = new Orders();
  final Orders dotted = new Orders();

  /** Numbers such as 6.718 and 6,718, which each decimal mark reads differently. */
  final Tally ambiguousPoints = new Tally();

  final Tally ambiguousCommas = new Tally();

  private final Tally plainNumbers = new Tally();
  private final Tally pointNumbers = new Tally();
  private final Tally commaNumbers = new Tally();
  private final Tally dates = new Tally();
  private final Tally digitDates = new Tally();
  private final Tally flags = new Tally();
  private final Tally texts = new Tally();
  private final @Nullable DatePattern format;
  private final ZoneId zone;
  private boolean hasPaddedDigits;
  private boolean hasCodes;
  private boolean hasSureNumbers;
  private boolean hasVersions;

  ColumnSurvey(@Nullable DatePattern format, ZoneId zone) {
    this.format = format;
    this.zone = zone;
  }

  void add(JsonNode cell, long line) {
    switch (format == null ? PlainText.formOf(cell) : Canonical.NONE) {
      case WHOLE -> plainNumbers.add(line);
      case FRACTION -> addFraction(line);
      case DAY, MOMENT -> dates.add(line);
      case WORDS -> texts.add(line);
      case NONE -> examine(cell, line);
    }
  }

  private void addFraction(long line) {
    pointNumbers.add(line);
    hasSureNumbers = true;
  }

  private void examine(JsonNode cell, long line) {
    String written = cell.textValue();
    if (written == null) {
      if (!cell.isNull()) {
        (cell.isBoolean() ? flags : plainNumbers).add(line);
      }
      return;
    }
    String text = Words.trim(written);
    Numbers.Form form = Numbers.form(text);
    if (format != null && format.read(text, zone) != null) {
      addFormatted(text, form, format, line);
    } else if (form == Numbers.Form.WHOLE) {
      plainNumbers.add(line);
    } else if (form == Numbers.Form.FRACTION) {
      addFraction(line);
    } else if (form == Numbers.Form.NONE || !addNumber(text, line)) {
      addOther(text, line);
    }
  }

  private void addFormatted(String text, Numbers.Form form, DatePattern pattern, long line) {
    (form == Numbers.Form.WHOLE ? digitDates : dates).add(line);
    WrittenDate date = pattern.order() == DateOrder.UNKNOWN ? null : WrittenDate.scan(text);
    if (date != null) {
      addOrder(date, line);
    }
  }

  private boolean addNumber(String text, long line) {
    BigDecimal byPoint = Numbers.read(text, DecimalMark.POINT);
    BigDecimal byComma = Numbers.read(text, DecimalMark.COMMA);
    if (byPoint == null && byComma == null) {
      return false;
    }
    if (byPoint == null || byComma == null) {
      (byPoint == null ? commaNumbers : pointNumbers).add(line);
    } else if (byPoint.compareTo(byComma) == 0) {
      plainNumbers.add(line);
    } else {
      (text.indexOf(',') < 0 ? ambiguousPoints : ambiguousCommas).add(line);
    }
    if (!hasSureNumbers) {
      hasSureNumbers = !CODE.matcher(text).matches();
      hasCodes |= !hasSureNumbers;
    }
    return true;
  }

  private void addOther(String text, long line) {
    WrittenDate date = WrittenDate.scan(text);
    if (date != null) {
      dates.add(line);
      hasVersions |= date.doubtful();
      addOrder(date, line);
    } else if (Words.isFlag(text)) {
      flags.add(line);
    } else if (!Words.isNotAvailable(text)) {
      texts.add(line);
      hasPaddedDigits =
          hasPaddedDigits || (text.charAt(0) == '0' && text.chars().allMatch(Character::isDigit));
    }
  }

  private void addOrder(WrittenDate date, long line) {
    if (date.hasOpenOrder() && date.first() != date.second()) {
      Orders orders = date.form() == WrittenDate.Form.DOTTED ? dotted : slashed;
      (date.isAmbiguous()
              ? orders.ambiguous()
              : date.first() > 12 ? orders.dayFirst() : orders.monthFirst())
          .add(line);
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

  /** What all the values are. */
  Content content(DecimalMark stated) {
    Content most = most(stated);
    boolean doubtful = most == Content.NUMBERS ? hasCodes && !hasSureNumbers : hasVersions;
    return doubtful || strays(most, stated).any() ? Content.TEXT : most;
  }

  /** Says why a column that mostly holds something else is text; null for an ordinary one. */
  Reading.@Nullable Remark remark(String header, DecimalMark stated) {
    Content most = most(stated);
    Tally strays = strays(most, stated);
    if (most == Content.TEXT || !strays.any() || hasPaddedDigits) {
      return null;
    }
    return new Reading.Remark(
        strays.line(),
        "column '"
            + header
            + "' is left as text: it holds "
            + (most == Content.FLAGS ? "booleans" : most.name().toLowerCase(Locale.ROOT))
            + (strays.count() == 1
                ? " but for the value on this line"
                : " but for " + strays.count() + " values, the first on this line")
            + ". Declare its type under columns, or list such values in null_values");
  }

  private Content most(DecimalMark stated) {
    Map<Content, Tally> kinds = kinds(stated);
    Content most = Content.UNKNOWN;
    long count = 0;
    for (Map.Entry<Content, Tally> kind : kinds.entrySet()) {
      if (kind.getValue().count() > count) {
        most = kind.getKey();
        count = kind.getValue().count();
      }
    }
    return most;
  }

  private Tally strays(Content most, DecimalMark stated) {
    Map<Content, Tally> others = kinds(stated);
    others.remove(most);
    return Tally.of(others.values().toArray(Tally[]::new));
  }

  private Map<Content, Tally> kinds(DecimalMark stated) {
    boolean comma = (stated == DecimalMark.UNKNOWN ? shownMark() : stated) == DecimalMark.COMMA;
    Tally numbers =
        Tally.of(
            plainNumbers, comma ? commaNumbers : pointNumbers, ambiguousPoints, ambiguousCommas);
    Map<Content, Tally> kinds = new LinkedHashMap<>();
    kinds.put(Content.NUMBERS, numbers.any() ? Tally.of(numbers, digitDates) : numbers);
    kinds.put(Content.DATES, numbers.any() ? dates : Tally.of(dates, digitDates));
    kinds.put(Content.FLAGS, flags);
    kinds.put(Content.TEXT, Tally.of(texts, comma ? pointNumbers : commaNumbers));
    return kinds;
  }
}
