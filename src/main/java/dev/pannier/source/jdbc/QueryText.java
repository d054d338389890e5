package dev.pannier.source.jdbc;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A user's query, in which `:since` and `:until` count only outside quotes and comments. */
record QueryText(String written) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<!\\w)[eE]'(?:[^'\\\\]|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n"
              + "]*+|/\\*.*?\\*/|(?<!\\w)(\\$\\w*\\$).*?\\1|::|:(since|until)\\b|(\\?)|(;)(?=(?:\\s|;|--[^\\n"
              + "]*+)*+$)");

  /** The ends of the range, in the order that they stand. */
  List<String> parameters() {
    Stream<MatchResult> tokens = TOKEN.matcher(written).results();
    return tokens.flatMap(token -> Stream.ofNullable(token.group(2))).toList();
  }

  /** The query for a prepared statement, with the marker in place of each end of the range. */
  String prepared(String marker, Vendor vendor) {
    return TOKEN
        .matcher(written)
        .replaceAll(
            token -> {
              if (token.group(3) != null && vendor == Vendor.POSTGRESQL) {
                // A question mark is an operator on jsonb, which the driver wants doubled.
                return "??";
              }
              return Matcher.quoteReplacement(
                  token.group(2) != null ? marker : token.group(4) != null ? "" : token.group());
            });
  }
}
