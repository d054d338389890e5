package dev.pannier.config;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The glob of `include` or `member`, which matches paths in any letter case. The JDK's globs cannot
 * say "a number of any length and nothing else", so this has Bash's way to say it too.
 */
public final class PathGlob {
  public static final String NUMBER = "+([0-9])";

  private static final Pattern TOKEN =
      Pattern.compile("(?s)" + Pattern.quote(NUMBER) + "|\\*\\*|\\[[^]/]+]|\\\\.|.");

  private final Pattern pattern;

  /**
   * @throws PatternSyntaxException if it is no glob
   */
  public PathGlob(String written) {
    StringBuilder regex = new StringBuilder();
    int openBraces = 0;
    for (Matcher tokens = TOKEN.matcher(folded(written)); tokens.find(); ) {
      String token = tokens.group();
      regex.append(
          switch (token) {
            case NUMBER -> "[0-9]+";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            case "{" -> {
              openBraces++;
              yield "(?:";
            }
            case "," -> openBraces > 0 ? "|" : ",";
            case "}" -> {
              boolean closes = openBraces > 0;
              openBraces -= closes ? 1 : 0;
              yield closes ? ")" : "\\}";
            }
            case "[", "\\" ->
                throw new PatternSyntaxException("Incomplete " + token, written, tokens.start());
            default ->
                token.startsWith("[")
                    ? characterClass(token)
                    : Pattern.quote(token.substring(token.startsWith("\\") ? 1 : 0));
          });
    }
    pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  private static String characterClass(String token) {
    return "(?!/)["
        + token.substring(1).replaceAll("[\\\\\\[&^]", "\\\\$0").replaceFirst("^!", "^");
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  public boolean matches(String path) {
    return pattern.matcher(folded(path)).matches();
  }
}
