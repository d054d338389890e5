package dev.pannier.format.table;

import java.util.Arrays;
import java.util.regex.Pattern;

/** The wording by which titles, units, totals and notes differ from values. */
public final class NoteWording {
  private static final int LONGEST_LABEL = 60;
  private static final int SHORTEST_SENTENCE = 4;
  private static final int LONGEST_NAME = 7;

  private static final String TOTAL_WORDS =
      "(grand |sub[ -]?)?total(s|e|es|t| général)?|totaal|sum|summe|gesamt(summe|ergebnis)?"
          + "|insgesamt|razem|yhteensä|toplam|итого|всего|合計|総計|合计|总计|합계";
  private static final Pattern TOTAL = pattern("(" + TOTAL_WORDS + ")( ?\\(.*\\))? ?:?");
  private static final Pattern TOTAL_OF = pattern("(" + TOTAL_WORDS + ") ?: ?\\p{L}");
  private static final Pattern TOTAL_MENTION =
      pattern("(?<![\\p{L}\\d_])(" + TOTAL_WORDS + ")(?![\\p{L}\\d_])");

  /** Labels that mean a total only beside the sums of the rows above. */
  private static final Pattern WHOLE =
      pattern("(all|alle|overall|combined|zusammen|ensemble|suma|somme)( \\p{L}+)?:?");

  /** The label of a balance or a count, perhaps with its date or currency. */
  private static final Pattern SUMMARY =
      pattern(
          "((opening|closing|beginning|starting|ending|final|available|current|account|new|previous"
              + "|alter|neuer|nouveau|ancien) )?"
              + "(balance|(anfangs|end|schluss|begin|eind)?saldo|kontostand|solde)"
              + "( (brought forward|carried forward|[bc]/f|(ini[tcz]ial|final)e?))?"
              + "( (as of|as at|at|on|per|am|vom|au|al|in))?( \\(?([a-z]{3}|.{0,4}\\d.*)\\)?)? ?:?"
              + "|(average|mean|(row |record )?count|rows|records|trailer|trl|number of \\p{L}+"
              + "|total (amount|credits|debits|rows|records|fees|transactions)) ?:?");

  private static final Pattern NOTE_START =
      pattern(
          "[*†©¹²³]|(#|//|--) |\\(c\\) "
              + "|(sources?|quelle|fuente|fonte|bron|notes?|hinweis|stand|disclaimer) ?:"
              + "|(foot)?notes$|copyright |page \\d|end of |(end|eof)$"
              + "|\\(?\\d+ (rows?|records?)\\b"
              + "|(report |file |last )?(generated|exported|downloaded|printed|created|updated"
              + "|extracted|erstellt)( (on|at|by|from|am)\\b|:| \\d)");
  private static final Pattern NUMBERED = pattern("[(\\[]?\\d{1,2}[)\\]] \\p{L}");
  private static final Pattern NO_RECORDS =
      pattern(
          "(there (are|were|is) )?no (\\p{L}+"
              + " )?(data|records?|results?|rows|entries|transactions)\\b|keine"
              + " (daten|umsätze|einträge)");
  private static final Pattern CAVEAT =
      pattern("preliminary|provisional|unaudited|confidential|vorläufig|vertraulich|provisoire");

  /** A capital, and further on a word without one that is too long for the "of" in a name. */
  private static final Pattern SENTENCE_CASE = Pattern.compile("\\p{Lu}.* \\p{Ll}{4}");

  private static final Pattern RULE = Pattern.compile("[-_=*~`][-_=*~`+ ]{2,}");
  private static final Pattern UNIT =
      Pattern.compile(
          "(in )?(\\(.*\\)|\\[.*]|[%\\p{Sc}]|°[CF]?|((1000|Tsd\\.|Mi(o|ll)\\.)"
              + " )?(EUR|USD|GBP|CHF|JPY)|[kmc]?[gml]|m?s|min|h|k?Wh?|pcs|units?|Anzahl|Prozent|[Pp]ercent|\\d{4}"
              + " ?= ?100)");

  private NoteWording() {}

  private static Pattern pattern(String expression) {
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  static boolean isTotal(String text) {
    return text.length() <= LONGEST_LABEL && TOTAL.matcher(text).matches();
  }

  /** Whether the text says what it is the total of, as "Total: Account" does. */
  static boolean isTotalOf(String text) {
    return TOTAL_OF.matcher(text).lookingAt();
  }

  static boolean mentionsTotal(String text) {
    return text.length() <= LONGEST_LABEL && TOTAL_MENTION.matcher(text).find();
  }

  static boolean mayLabelSums(String text) {
    return mentionsTotal(text) || WHOLE.matcher(text).matches();
  }

  /** Whether the text labels a figure about the whole table: a total, a balance or a count. */
  public static boolean isSummary(String text) {
    return text.length() <= LONGEST_LABEL && (isTotal(text) || SUMMARY.matcher(text).matches());
  }

  /** Whether the text is a sentence, a label with its colon, or begins as notes do. */
  static boolean isNote(String text) {
    long words = words(text);
    return isMarkedAsNote(text)
        || NUMBERED.matcher(text).lookingAt()
        || (words > 0 && text.endsWith(":"))
        || words > LONGEST_NAME
        || (words >= SHORTEST_SENTENCE && text.endsWith("."));
  }

  /** Whether the text begins with a footnote's sign, or with words such as "Source:". */
  public static boolean isMarkedAsNote(String text) {
    return NOTE_START.matcher(text).lookingAt();
  }

  /** Whether the text is what a report has in place of its rows. */
  static boolean saysNoRecords(String text) {
    return NO_RECORDS.matcher(text).lookingAt();
  }

  static boolean isLongSentence(String text) {
    return words(text) > LONGEST_NAME && text.endsWith(".");
  }

  /** Whether the text is written as a remark, such as "Prices exclude tax", and not as a name. */
  static boolean readsAsRemark(String text) {
    return CAVEAT.matcher(text).lookingAt() || SENTENCE_CASE.matcher(text).lookingAt();
  }

  static boolean isNoteOrSummary(CellRow row) {
    String label = row.text(row.start());
    return isNote(label)
        || (row.spaced() && words(label) > 1 && row.typed() == 0)
        || row.texts().stream().anyMatch(NoteWording::isSummary);
  }

  /** Whether the row is a line drawn with dashes or underscores. */
  static boolean isRule(CellRow row) {
    return row.texts().stream().allMatch(text -> text.chars().noneMatch(Character::isLetterOrDigit))
        && RULE.matcher(String.join(" ", row.texts())).matches()
        && row.texts().stream().anyMatch(text -> text.length() > 2);
  }

  static boolean isUnit(String text) {
    return UNIT.matcher(text).matches();
  }

  /** Whether the text is made of words. Codes such as 00501 and A17 are not. */
  static boolean isWords(String text) {
    return words(text) > 1 || (words(text) == 1 && digits(text) <= 1);
  }

  static long words(String text) {
    return Arrays.stream(text.split("\\s+"))
        .filter(word -> word.codePoints().anyMatch(Character::isLetter))
        .count();
  }

  static long digits(String text) {
    return text.chars().filter(Character::isDigit).count();
  }
}
