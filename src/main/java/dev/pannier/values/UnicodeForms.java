package dev.pannier.values;

import java.text.Normalizer;

/**
 * One form for texts that look the same: composed (NFC), and with ordinary spaces for no-break
 * ones. It serves to compare records. What is stored stays as it came.
 */
public final class UnicodeForms {
  public static final String NO_BREAK_SPACES = "\u00a0\u2007\u202f";

  private static final char FIRST_COMBINING_MARK = '\u0300';

  private UnicodeForms() {}

  public static String normal(String text) {
    if (isSurelyNormal(text)) {
      return text;
    }
    String normal = Normalizer.normalize(text, Normalizer.Form.NFC);
    for (int index = 0; index < NO_BREAK_SPACES.length(); index++) {
      normal = normal.replace(NO_BREAK_SPACES.charAt(index), ' ');
    }
    return normal;
  }

  public static boolean isSurelyNormal(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) >= FIRST_COMBINING_MARK || text.charAt(index) == '\u00a0') {
        return false;
      }
    }
    return true;
  }

  /** Tells by the first byte of each character: Latin letters, Cyrillic and most ideographs. */
  public static boolean isSurelyNormal(byte[] utf8, int start, int end) {
    for (int index = start; index < end; index++) {
      int first = utf8[index] & 0xff;
      boolean stable =
          first < 0xc2
              || (first >= 0xc3 && first <= 0xcb)
              || first == 0xd0
              || first == 0xd1
              || (first >= 0xe4 && first <= 0xe9);
      if (!stable) {
        return false;
      }
    }
    return true;
  }
}
