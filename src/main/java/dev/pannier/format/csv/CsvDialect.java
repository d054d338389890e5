package dev.pannier.format.csv;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.ReadOptions;
import dev.pannier.format.MalformedInput;
import org.jspecify.annotations.Nullable;

/** The characters that give delimited text its structure. */
record CsvDialect(String delimiter, char quote, @Nullable Escapes escapes) {

  /** The parser needs a quote. This is the second half of a character, so it begins no field. */
  private static final char NO_QUOTE = '\udffe';

  static CsvDialect of(String delimiter, ReadOptions options) {
    String written = requireNonNullElse(options.quote(), "\"");
    boolean quoted = !written.equals(ReadOptions.NO_QUOTE);
    char quote = quoted ? written.charAt(0) : NO_QUOTE;
    if (delimiter.indexOf(quote) >= 0) {
      throw new MalformedInput("quote is this file's delimiter. Set another quote or delimiter");
    }
    String escape = options.escape();
    // A quote that escapes itself is the doubling that the parser knows.
    return new CsvDialect(
        delimiter,
        quote,
        escape == null || escape.equals(written)
            ? null
            : new Escapes(escape.charAt(0), delimiter.charAt(0), quoted ? quote : '"', quoted));
  }
}
