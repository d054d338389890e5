package dev.pannier.error;

import java.util.Locale;

/** Words of a message that agree with a number. */
public final class Plural {
  private Plural() {}

  /** Such as "1 file" and "1,200 files". */
  public static String count(long count, String noun) {
    return count(count, noun, noun + "s");
  }

  /** The same for words that change otherwise, as in "1 file waits" and "2 files wait". */
  public static String count(long count, String one, String several) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? one : several);
  }

  /** The noun alone, as before a list of names. */
  public static String noun(long count, String noun) {
    return count == 1 ? noun : noun + "s";
  }
}
