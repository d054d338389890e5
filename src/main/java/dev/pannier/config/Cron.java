package dev.pannier.config;

import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.CronExpression;

/**
 * A cron expression, in Unix's five fields or Quartz's six. Quartz finds the times on the clock,
 * but is kept from the zone, since it drops firings on the days that clocks change.
 *
 * @param expressions in Quartz's form. There are two where either of two day fields may match
 */
record Cron(String written, List<String> expressions, boolean everyHour) implements Timing {
  private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
  private static final Pattern DAY_RANGE =
      Pattern.compile("(?:\\*|([0-7])(?:-([0-7]))?)(?:/([1-7]))?");
  private static final Pattern DAY_OF_MONTH = Pattern.compile("([0-7])(L|#[1-5])");

  static Cron of(String written) {
    List<String> fields =
        new ArrayList<>(List.of(written.toUpperCase(Locale.ROOT).split("\\s+", -1)));
    boolean unix = fields.size() == 5;
    if (unix) {
      fields.add(0, "0");
    } else if (fields.size() != 6) {
      throw invalid(written, "it has " + fields.size() + " fields");
    }
    String time = String.join(" ", fields.subList(0, 3));
    boolean anyDate = isAny(fields.get(3));
    boolean anyWeekday = isAny(fields.get(5));
    List<String> expressions = new ArrayList<>();
    if (!anyDate || anyWeekday) {
      expressions.add(String.join(" ", time, anyDate ? "*" : fields.get(3), fields.get(4), "?"));
    }
    if (!anyWeekday) {
      String weekdays = unix ? unixWeekdays(written, fields.get(5)) : fields.get(5);
      expressions.add(String.join(" ", time, "?", fields.get(4), weekdays));
    }
    Cron cron =
        new Cron(written, List.copyOf(expressions), fields.get(2).matches("\\*|[*0]/1|0-23"));
    cron.onClockAfter(LocalDateTime.now(ZoneOffset.UTC));
    return cron;
  }

  private static boolean isAny(String field) {
    return field.equals("*") || field.equals("?");
  }

  /**
   * Unix counts from Sunday as 0 or 7, and Quartz from Sunday as 1. Names mean the same to both.
   */
  private static String unixWeekdays(String written, String field) {
    String numbered = field;
    for (int day = 0; day < DAYS.size(); day++) {
      numbered = numbered.replace(DAYS.get(day), String.valueOf(day));
    }
    Set<String> names = new LinkedHashSet<>();
    for (String item : numbered.split(",", -1)) {
      Matcher nth = DAY_OF_MONTH.matcher(item);
      Matcher range = DAY_RANGE.matcher(item);
      if (nth.matches()) {
        names.add((Integer.parseInt(nth.group(1)) % 7 + 1) + nth.group(2));
      } else if (range.matches()) {
        int first = number(range.group(1), 0);
        boolean single = range.group(1) != null && range.group(3) == null;
        int last = number(range.group(2), single ? first : 7);
        for (int day = first;
            day <= (last < first ? last + 7 : last);
            day += number(range.group(3), 1)) {
          names.add(DAYS.get(day % 7));
        }
      } else {
        throw invalid(written, "a weekday is 0 to 7, or SUN to SAT");
      }
    }
    return String.join(",", names);
  }

  private static int number(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  @Override
  public Instant after(Instant time, ZoneId zone) {
    return everyHour ? inEveryHour(time, zone.getRules()) : atTimeOfDay(time, zone);
  }

  /**
   * A time that the clocks skip fires as they jump, and one that they repeat fires the first time.
   */
  private Instant atTimeOfDay(Instant time, ZoneId zone) {
    LocalDateTime clock = LocalDateTime.ofInstant(time, zone);
    while (true) {
      clock = onClockAfter(clock);
      ZoneOffsetTransition change = zone.getRules().getTransition(clock);
      Instant firing =
          change != null && change.isGap() ? change.getInstant() : clock.atZone(zone).toInstant();
      if (firing.isAfter(time)) {
        return firing;
      }
    }
  }

  /** An hour that the clocks repeat is an hour like any other. */
  private Instant inEveryHour(Instant time, ZoneRules rules) {
    Instant second = time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    ZoneOffset offset = rules.getOffset(second);
    Instant firing = onClockAfter(LocalDateTime.ofInstant(time, offset)).toInstant(offset);
    ZoneOffsetTransition change = rules.nextTransition(second);
    return change == null || firing.isBefore(change.getInstant())
        ? firing
        : inEveryHour(change.getInstant().minusSeconds(1), rules);
  }

  private LocalDateTime onClockAfter(LocalDateTime clock) {
    Date after = Date.from(clock.toInstant(ZoneOffset.UTC));
    return expressions.stream()
        .flatMap(expression -> Stream.ofNullable(compile(expression).getTimeAfter(after)))
        .map(next -> LocalDateTime.ofInstant(next.toInstant(), ZoneOffset.UTC))
        .min(Comparator.naturalOrder())
        .orElseThrow(() -> invalid(written, "there is no such day"));
  }

  private CronExpression compile(String expression) {
    try {
      CronExpression compiled = new CronExpression(expression);
      compiled.setTimeZone(TimeZone.getTimeZone("UTC"));
      return compiled;
    } catch (ParseException e) {
      throw invalid(written, String.valueOf(e.getMessage()));
    }
  }

  private static IllegalArgumentException invalid(String written, String reason) {
    return new IllegalArgumentException(
        "'%s' is not a cron expression (%s). Write minute, hour, day, month and weekday, like \"30 6 * * MON-FRI\"."
            .formatted(written, reason));
  }

  @Override
  public String toString() {
    return written;
  }
}
