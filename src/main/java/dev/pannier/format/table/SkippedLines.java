package dev.pannier.format.table;

import dev.pannier.format.ReadContext;
import java.util.List;

/** A run of lines that are not loaded, which the run must therefore name. */
public record SkippedLines(long first, long last) {
  /** The lines of these rows, of which there is at least one. */
  static SkippedLines of(List<CellRow> rows) {
    return new SkippedLines(rows.get(0).line(), rows.get(rows.size() - 1).lastLine());
  }

  /** Names the rows' lines, if there are any rows. */
  static void report(List<CellRow> rows, String reason, ReadContext context) {
    if (!rows.isEmpty()) {
      of(rows).report(reason, context);
    }
  }

  public void report(String reason, ReadContext context) {
    context.remark(first, this + (first == last ? " is" : " are") + " skipped " + reason);
  }

  @Override
  public String toString() {
    return first == last ? "line " + first : "lines " + first + " to " + last;
  }
}
