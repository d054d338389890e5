package dev.pannier.warehouse;

import static java.util.stream.Collectors.joining;

import dev.pannier.record.TableName;
import dev.pannier.values.UnicodeForms;
import java.time.Instant;
import java.util.Collection;

/** Names and values as SQL text, the same in every dialect. */
public final class Sql {
  private Sql() {}

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String quote(TableName name) {
    return (name.schema() == null ? "" : quote(name.schema()) + ".") + quote(name.table());
  }

  public static String quoteAll(Collection<String> names) {
    return names.stream().map(Sql::quote).collect(joining(", "));
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  public static String literal(Instant time) {
    return "timestamptz '" + time + "'";
  }

  /** The texts, for the brackets of an {@code in}. */
  public static String literals(Collection<String> texts) {
    return texts.stream().map(Sql::literal).collect(joining(", "));
  }

  /** A user's expression, closed off so that a trailing comment cannot swallow what follows. */
  public static String expression(String written) {
    return "(" + written + (written.contains("--") ? "\n)" : ")");
  }

  /** SQL for a text with ordinary spaces in place of no-break ones. */
  public static String withPlainSpaces(String text) {
    String spaces = UnicodeForms.NO_BREAK_SPACES;
    return "translate(%s, %s, %s)"
        .formatted(text, literal(spaces), literal(" ".repeat(spaces.length())));
  }
}
