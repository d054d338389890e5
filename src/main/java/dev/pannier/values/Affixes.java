package dev.pannier.values;

import org.jspecify.annotations.Nullable;

/**
 * What stands before and after a number's digits: at most one sign and one unit, in any order.
 *
 * @param start where the digits begin
 * @param currency as it was written, or empty
 */
record Affixes(int start, int end, Sign sign, String unit, String currency) {
  enum Sign {
    NONE,
    MINUS,
    PLUS,
    BRACKETS,
    TRAILING_MINUS,
    TRAILING_PLUS;

    boolean isNegative() {
      return this == MINUS || this == BRACKETS || this == TRAILING_MINUS;
    }
  }

  private static final int LONGEST_CURRENCY = 4;

  /** Null where a sign or a unit comes twice, or a bracket is alone. */
  static @Nullable Affixes of(String text) {
    Affixes found = new Affixes(0, text.length(), Sign.NONE, "", "");
    while (found != null && found.start < found.end && !beginsDigits(text.charAt(found.start))) {
      found = found.pastPrefix(text);
    }
    boolean open = found != null && found.sign == Sign.BRACKETS;
    while (found != null
        && found.start < found.end
        && !ValueWords.isDigit(text.charAt(found.end - 1))) {
      boolean closes = open && text.charAt(found.end - 1) == ')';
      open &= !closes;
      found = closes ? found.between(found.start, found.end - 1) : found.beforeSuffix(text);
    }
    return found == null || open || found.start >= found.end ? null : found;
  }

  /** Whether a text that begins with no digit may still be a number. */
  static boolean mayBegin(String text) {
    char first = text.charAt(0);
    return "+(.,".indexOf(first) >= 0
        || isMinus(first)
        || ValueWords.isFullWidth(first)
        || Currencies.unit(text.substring(0, currencyEnd(text, 0))) != null;
  }

  private @Nullable Affixes pastPrefix(String text) {
    char first = text.charAt(start);
    Affixes rest = between(start + 1, end);
    if (first == '(' || first == '+' || isMinus(first)) {
      return rest.signed(first == '(' ? Sign.BRACKETS : first == '+' ? Sign.PLUS : Sign.MINUS);
    }
    if (start > 0 && ValueWords.isSpace(first)) {
      return rest;
    }
    int after = currencyEnd(text, start);
    if (text.startsWith(".", after) && Currencies.unit(text.substring(start, after + 1)) != null) {
      after++;
    }
    return between(after, end).in(text.substring(start, after));
  }

  private @Nullable Affixes beforeSuffix(String text) {
    char last = text.charAt(end - 1);
    Affixes rest = between(start, end - 1);
    if (last == '+' || isMinus(last)) {
      return rest.signed(last == '+' ? Sign.TRAILING_PLUS : Sign.TRAILING_MINUS);
    }
    if (last == '%') {
      return unit.isEmpty() ? new Affixes(start, end - 1, sign, WrittenNumber.PERCENT, "") : null;
    }
    if (end < text.length() && ValueWords.isSpace(last)) {
      return rest;
    }
    int before = last == '.' ? end - 1 : end;
    while (before > start && end - before < LONGEST_CURRENCY && mayBeCurrency(text, before - 1)) {
      before--;
    }
    return between(start, before).in(text.substring(before, end));
  }

  private static int currencyEnd(String text, int from) {
    int end = from;
    while (end < text.length() && end - from < LONGEST_CURRENCY && mayBeCurrency(text, end)) {
      end++;
    }
    return end;
  }

  private static boolean mayBeCurrency(String text, int index) {
    return Character.isLetter(text.charAt(index)) || Currencies.isSign(text.charAt(index));
  }

  private static boolean beginsDigits(char character) {
    return ValueWords.isDigit(character) || character == '.' || character == ',';
  }

  private static boolean isMinus(char character) {
    return character == '-' || character == '\u2212' || character == '\u2013';
  }

  private Affixes between(int from, int to) {
    return new Affixes(from, to, sign, unit, currency);
  }

  private @Nullable Affixes signed(Sign written) {
    return sign == Sign.NONE ? new Affixes(start, end, written, unit, currency) : null;
  }

  private @Nullable Affixes in(String written) {
    String named = unit.isEmpty() ? Currencies.unit(written) : null;
    return named == null ? null : new Affixes(start, end, sign, named, written);
  }
}
