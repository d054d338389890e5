package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.TargetConfig;
import dev.pannier.shape.Field;
import dev.pannier.warehouse.Sql;
import java.util.List;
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
final class SqlIdentifiers {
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
  static Set<String> in(@Nullable String sql) {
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

  static Set<String> inRules(TargetConfig config) {
    return Stream.of(
            config.derive().values().stream(),
            config.check().stream(),
            Stream.ofNullable(config.where()),
            Stream.ofNullable(config.require()))
        .flatMap(Function.identity())
        .flatMap(sql -> in(sql).stream())
        .collect(Collectors.toSet());
  }

  /**
   * A user's expression as the warehouse can run it. A field in the source's spelling becomes its
   * column, and one without a type yet becomes a plain null, which fits any use. An expression with
   * a subquery is left alone, since there a name may be another table's.
   *
   * @param derived the names of columns that come from no field
   */
  static String resolve(String sql, List<Field> fields, Set<String> derived) {
    if (in(sql).contains("select")) {
      return Sql.expression(sql);
    }
    return Sql.expression(
        WORD.matcher(sql)
            .replaceAll(
                word -> {
                  boolean isColumn =
                      (word.group(2) == null
                              || !KEYWORDS.contains(word.group(2).toLowerCase(Locale.ROOT)))
                          && !BEFORE_NO_COLUMN.matcher(sql).region(0, word.start()).matches()
                          && !AFTER_NO_COLUMN
                              .matcher(sql)
                              .region(word.end(), sql.length())
                              .lookingAt();
                  return Matcher.quoteReplacement(
                      identifier(word)
                          .filter(name -> isColumn && !derived.contains(name))
                          .flatMap(name -> Field.called(name, fields))
                          .map(field -> field.type() == null ? "null" : Sql.quote(field.column()))
                          .orElse(word.group()));
                }));
  }
}
