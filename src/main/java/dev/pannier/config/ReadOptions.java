package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.io.Limits;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** How to read a file, where the file itself does not settle it. */
public record ReadOptions(
    @Key(
            "The format, where the extension does not give it. An API's reply is JSON unless this"
                + " is set.")
        @Nullable Format format,
    @Key("A glob for the files to read from a zip, such as orders_*.csv.") @Nullable String member,
    @Key("The character between fields.") @Nullable String delimiter,
    @Key("The character around a field that holds delimiters or line breaks, or none.")
        @Nullable String quote,
    @Key("The character that makes the next quote, delimiter or line break part of the text.")
        @Nullable String escape,
    @Key("The encoding of text that is not UTF-8, such as windows-1252.")
        @Nullable Charset encoding,
    @Key("With format: fixed, how many characters each column takes.") List<Integer> widths,
    @Key("The columns' names, for a file without a header. With header_row, in place of that row.")
        List<String> header,
    @Key("The line or row of the header, counted from 1.") @Nullable Integer headerRow,
    @Key("How many rows at the end are not data.") @Nullable Integer skipFooter,
    @Key("The worksheet's name.") @Nullable String sheet,
    @Key(
            "The dotted path to the records in JSON: . is the document itself, and * each element"
                + " or value. In XML, the name of the record's element.")
        @Nullable String dataSelector,
    @Key("More spellings of null.") List<String> nullValues,
    @Key("A java.time pattern for the file's dates, such as dd/MM/yyyy.")
        @Nullable String dateFormat,
    @Key("The character before a fraction: . or ,") @Nullable String decimalMark) {
  /** The value of `quote` for text in which no character quotes. */
  public static final String NO_QUOTE = "none";

  public enum Format {
    CSV,
    TSV,
    JSON,
    JSONL,
    XML,
    FIXED,
    XLSX,
    XLS,
    PARQUET;

    /** Whether its values have no types of their own, so that their text decides. */
    public boolean hasCells() {
      return this != JSON && this != JSONL && this != PARQUET;
    }
  }

  public ReadOptions {
    InvalidKey.unless(
        member == null || isGlob(member), "member", "member is a glob such as orders_*.csv");
    if ("\\t".equals(delimiter) || "tab".equalsIgnoreCase(delimiter)) {
      delimiter = "\t";
    }
    InvalidKey.unless(
        delimiter == null || delimiter.matches("[^\"\\r\\n]+"),
        "delimiter",
        "delimiter is a character such as \";\", or tab; not a quote or a line end");
    if (NO_QUOTE.equalsIgnoreCase(quote)) {
      quote = NO_QUOTE;
    }
    InvalidKey.unless(
        NO_QUOTE.equals(quote) || isMark(quote, delimiter),
        "quote",
        "quote is none, or one character such as \"'\"; not a letter, a space or the delimiter");
    InvalidKey.unless(
        isMark(escape, delimiter),
        "escape",
        "escape is one character such as '\\'; not a letter, a space or the delimiter");
    InvalidKey.unless(
        header.stream().noneMatch(String::isBlank) && Set.copyOf(header).size() == header.size(),
        "header",
        "header gives each column a name of its own");
    InvalidKey.unless(
        skipFooter == null || skipFooter >= 0, "skip_footer", "skip_footer is 0 or more");
    InvalidKey.unless(headerRow == null || headerRow > 0, "header_row", "header_row counts from 1");
    InvalidKey.unless(
        widths.isEmpty() == (format != Format.FIXED),
        widths.isEmpty() ? "format" : "widths",
        "format: fixed and widths go together, as in widths: [4, 20, 8]");
    InvalidKey.unless(
        widths.stream()
            .allMatch(width -> width > 0 && width <= Limits.RECORD_BYTES / Limits.COLUMNS),
        "widths",
        "each of widths is from 1 to " + Limits.RECORD_BYTES / Limits.COLUMNS);
    InvalidKey.unless(
        widths.isEmpty() || header.isEmpty() || header.size() == widths.size(),
        "header",
        "header names %s columns, and widths has %s".formatted(header.size(), widths.size()));
    Format[] tables = {Format.CSV, Format.TSV, Format.FIXED, Format.XLSX, Format.XLS};
    onlyFor(format, delimiter, "delimiter", Format.CSV, Format.TSV);
    onlyFor(format, quote, "quote", Format.CSV, Format.TSV);
    onlyFor(format, escape, "escape", Format.CSV, Format.TSV);
    onlyFor(format, header.isEmpty() ? null : header, "header", tables);
    onlyFor(
        format,
        encoding,
        "encoding",
        Format.CSV,
        Format.TSV,
        Format.FIXED,
        Format.JSON,
        Format.JSONL,
        Format.XML);
    onlyFor(format, headerRow, "header_row", tables);
    onlyFor(format, skipFooter, "skip_footer", tables);
    onlyFor(format, sheet, "sheet", Format.XLSX, Format.XLS);
    onlyFor(format, dataSelector, "data_selector", Format.JSON, Format.JSONL, Format.XML);
    InvalidKey.unlessTimePattern(dateFormat, "date_format");
    InvalidKey.unless(
        decimalMark == null || decimalMark.equals(".") || decimalMark.equals(","),
        "decimal_mark",
        "decimal_mark is \".\" or \",\"");
  }

  /** The first option that is set, of those that an API's plain JSON has no use for. */
  @Nullable String firstOptionForFiles() {
    Map<String, @Nullable Object> options = new LinkedHashMap<>();
    options.put("member", member);
    options.put("delimiter", delimiter);
    options.put("quote", quote);
    options.put("escape", escape);
    options.put("encoding", encoding);
    options.put("header", header.isEmpty() ? null : header);
    options.put("header_row", headerRow);
    options.put("skip_footer", skipFooter);
    options.put("sheet", sheet);
    options.put("null_values", nullValues.isEmpty() ? null : nullValues);
    options.put("date_format", dateFormat);
    options.put("decimal_mark", decimalMark);
    return options.keySet().stream()
        .filter(key -> options.get(key) != null)
        .findFirst()
        .orElse(null);
  }

  private static boolean isGlob(String written) {
    try {
      PathGlob unused = new PathGlob(written);
      return !written.isBlank();
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private static boolean isMark(@Nullable String mark, @Nullable String delimiter) {
    return mark == null
        || (mark.length() == 1
            && mark.matches("[^\\p{L}\\p{N}\\s]")
            && (delimiter == null || !delimiter.contains(mark)));
  }

  private static void onlyFor(
      @Nullable Format format, @Nullable Object value, String key, Format... formats) {
    if (format != null && value != null) {
      String written = format.name().toLowerCase(Locale.ROOT);
      InvalidKey.unless(
          List.of(formats).contains(format), key, key + " does not apply to format: " + written);
    }
  }
}
