package dev.pannier.format.table;

import dev.pannier.format.table.CellRow.Kind;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Whether a row holds the names of the rows below it, or is one of them.
 *
 * @param keyed whether the row names the route's key
 * @param known whether its words are columns of the route's earlier files
 */
record HeaderEvidence(CellRow row, ColumnProfile below, boolean keyed, boolean known) {
  private static final int DECADE = 10;
  private static final int LONGEST_STEP = 30;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");
  private static final Pattern LETTERS = Pattern.compile("\\p{L}+");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern IDENTIFIER =
      Pattern.compile("[^@\\s]++@[^@\\s.]++\\.\\S+|https?://\\S+|\\p{XDigit}[\\p{XDigit}-]{23,}");

  /** Whether something shows the row to be the header, beyond its being the first. */
  boolean isCertain() {
    return keyed || known || names() > 0;
  }

  boolean looksLikeData() {
    int values = below.count(this::isValue);
    return values > 0 && !keyed && names() <= values && !isSeries() && !(known && row.typed() == 0);
  }

  /** Words above typed values, and dates above numbers. */
  private int names() {
    return below.count(column -> below.differs(row, column) && !isValue(column));
  }

  private boolean isValue(int column) {
    Kind kind = below.kindOf(row, column);
    if (kind.isTyped()) {
      return kind != Kind.DATE || below.kind(column) != Kind.NUMBER;
    }
    return kind == Kind.TEXT && (isLikeTheCodesBelow(column) || recurs(column));
  }

  /** An address, a time of day or a code such as A-1001, above others of its pattern. */
  private boolean isLikeTheCodesBelow(int column) {
    String text = row.text(column);
    List<String> texts = below.texts(column);
    if (IDENTIFIER.matcher(text).matches()) {
      return texts.stream().anyMatch(other -> IDENTIFIER.matcher(other).matches());
    }
    if (NoteWording.digits(text) < 2 || texts.isEmpty()) {
      return false;
    }
    String pattern = patternOf(text);
    return texts.stream().filter(other -> patternOf(other).equals(pattern)).count() * 2
            > texts.size()
        && texts.stream().anyMatch(other -> other.length() == text.length());
  }

  private static String patternOf(String text) {
    return DIGITS.matcher(LETTERS.matcher(text).replaceAll("a")).replaceAll("0");
  }

  /** A value such as a currency or a status, which the rows below have too. */
  private boolean recurs(int column) {
    long repeats =
        below.records().stream()
            .filter(other -> other.text(column).equals(row.text(column)))
            .filter(other -> !other.texts().equals(row.texts()))
            .count();
    return repeats > 1 && below.count(other -> other != column && below.differs(row, other)) == 0;
  }

  /** Years or numbers in a row, as a table with a column for each period has. */
  private boolean isSeries() {
    List<Integer> columns = IntStream.range(0, row.size()).filter(this::isValue).boxed().toList();
    if (columns.isEmpty()
        || !columns.stream().allMatch(column -> SMALL_NUMBER.matcher(row.text(column)).matches())) {
      return false;
    }
    int[] numbers = columns.stream().map(row::text).mapToInt(Integer::parseInt).toArray();
    boolean years = columns.stream().allMatch(column -> YEAR.matcher(row.text(column)).matches());
    boolean counted =
        numbers.length > 1
            && IntStream.range(1, numbers.length)
                .allMatch(index -> Math.abs(numbers[index] - numbers[index - 1]) == 1);
    if (known || names() > 0 || below.lacks(row, 0)) {
      return years || counted;
    }
    List<String> figures = below.texts(columns.get(0));
    long likeYears = figures.stream().filter(text -> YEAR.matcher(text).matches()).count();
    return years
        && columns.get(0) > 0
        && (counted ? likeYears < figures.size() : likeYears == 0 && areSpacedYears(numbers));
  }

  /** Such as 2000, 2010, 2020. Two numbers must lie closer together to be taken for years. */
  private static boolean areSpacedYears(int[] numbers) {
    if (numbers.length < 2) {
      return false;
    }
    int direction = Integer.signum(numbers[1] - numbers[0]);
    int longest = numbers.length > 2 ? LONGEST_STEP : DECADE;
    return IntStream.range(1, numbers.length)
        .map(index -> (numbers[index] - numbers[index - 1]) * direction)
        .allMatch(step -> step > 0 && step <= longest);
  }
}
