package dev.pannier.cli;

import dev.pannier.error.Secrets;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints rows in aligned columns. The first rows set the widths, so any number can follow. */
final class TextTable {
  private static final int ROWS_MEASURED = 1000;

  private final PrintWriter out;
  private final List<String> headings;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<List<String>> unprinted = new ArrayList<>();
  private boolean started;

  TextTable(PrintWriter out, List<String> headings) {
    this.out = out;
    this.headings =
        headings.stream().map(heading -> printable(heading, Integer.MAX_VALUE)).toList();
    this.widths = this.headings.stream().mapToInt(String::length).toArray();
    this.numeric = new boolean[headings.size()];
  }

  /** The same as {@link #printable}, for text that may hold a secret. */
  static String excerpt(String text, int longest) {
    return printable(Secrets.hide(text), longest);
  }

  /** Text without the control characters that would move a terminal's cursor, cut to a length. */
  static String printable(String text, int longest) {
    String plain = text.replace("\n", "\\n").replaceAll("\\p{Cc}", " ");
    return plain.length() <= longest ? plain : plain.substring(0, longest - 1) + "…";
  }

  void add(@Nullable Object... values) {
    List<String> cells = new ArrayList<>();
    for (int column = 0; column < values.length; column++) {
      Object value = values[column];
      String text =
          value instanceof BigDecimal number ? number.toPlainString() : Objects.toString(value, "");
      cells.add(printable(text, Integer.MAX_VALUE));
      if (!started) {
        numeric[column] |= value instanceof Number;
        widths[column] = Math.max(widths[column], cells.get(column).length());
      }
    }
    unprinted.add(cells);
    if (unprinted.size() >= ROWS_MEASURED) {
      print();
    }
  }

  void print() {
    if (!started) {
      started = true;
      line(headings);
      line(IntStream.of(widths).mapToObj(width -> "-".repeat(Math.min(width, 100))).toList());
    }
    unprinted.forEach(this::line);
    unprinted.clear();
  }

  private void line(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < cells.size(); column++) {
      String padding = " ".repeat(Math.max(0, widths[column] - cells.get(column).length()));
      line.append(numeric[column] ? padding + cells.get(column) : cells.get(column) + padding)
          .append("  ");
    }
    out.println(line.toString().stripTrailing());
  }
}
