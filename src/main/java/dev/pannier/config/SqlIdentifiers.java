package dev.pannier.config;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names in a target's SQL. */
public final class SqlIdentifiers {
  /** A string, which is skipped, or a name in quotes, or a bare one. */
  private static final Pattern WORD =
      Pattern.compile("'(?:[^']|'')*+'|\"((?:[^\"]|\"\")++)\"|([\\p{L}_][\\p{L}\\p{M}\\p{N}_]*)");

  private static final Pattern BEFORE_NO_COLUMN = Pattern.compile("(?is).*(\\.|::|\\bas|')\\s*");
  private static final Pattern AFTER_NO_COLUMN = Pattern.compile("(?i)\\s*([.(']|from\\b|zone\\b)");
  private static final Set<String> KEYWORDS =
      Set.of(
          "and", "or", "not", "in", "is", "like", "case", "when", "then", "else", "end", "from",
          "to", "for", "at", "zone", "null", "true", "false");

  private SqlIdentifiers() {}

  /** Every identifier in an expression. Keywords and functions among them do no harm. */
  public static Set<String> in(@Nullable String sql) {
    return WORD.matcher(requireNonNullElse(sql, ""))
        .results()
        .map(SqlIdentifiers::identifier)
        .flatMap(Optional::stream)
        .collect(Collectors.toSet());
  }

  private static Optional<String> identifier(MatchResult word) {
    return Optional.ofNullable(word.group(1))
        .map(quoted -> quoted.replace("\"\"", "\""))
        .or(() -> Optional.ofNullable(word.group(2)).map(bare -> bare.toLowerCase(Locale.ROOT)));
  }

  public static Set<String> inRules(TargetConfig config) {
    Set<String> names = new HashSet<>(in(config.where()));
    names.addAll(in(config.require()));
    config.derive().values().forEach(sql -> names.addAll(in(sql)));
    config.check().forEach(sql -> names.addAll(in(sql)));
    return names;
  }

  /** Those of {@link #inRules}, and the names of what the target's lookups read. */
  public static Set<String> inRulesAndLookups(TargetConfig config) {
    Set<String> names = new HashSet<>(inRules(config));
    for (TargetConfig.Lookup lookup : config.lookups().values()) {
      names.addAll(lookup.match().keySet());
      Stream.ofNullable(lookup.at()).forEach(names::add);
    }
    return names;
  }

  /**
   * Replaces the names that stand where a column can. An expression with a subquery is left alone,
   * since there a name may be another table's.
   */
  public static String replaceColumns(String sql, Function<String, Optional<String>> replacement) {
    if (in(sql).contains("select")) {
      return sql;
    }
    Function<MatchResult, Optional<String>> column =
        word -> identifier(word).filter(name -> isColumn(sql, word)).flatMap(replacement);
    return WORD.matcher(sql)
        .replaceAll(word -> Matcher.quoteReplacement(column.apply(word).orElse(word.group())));
  }

  private static boolean isColumn(String sql, MatchResult word) {
    return (word.group(2) == null || !KEYWORDS.contains(word.group(2).toLowerCase(Locale.ROOT)))
        && !BEFORE_NO_COLUMN.matcher(sql).region(0, word.start()).matches()
        && !AFTER_NO_COLUMN.matcher(sql).region(word.end(), sql.length()).lookingAt();
  }
}
