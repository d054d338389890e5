package dev.pannier.format;

/** How often something was seen in a column, and where first. */
public final class Tally {
  private long count;
  private long line;

  public void add(long where) {
    if (count++ == 0) {
      line = where;
    }
  }

  public long count() {
    return count;
  }

  public long line() {
    return line;
  }

  public boolean any() {
    return count > 0;
  }

  /** All of the tallies as one. */
  public static Tally of(Tally... tallies) {
    Tally sum = new Tally();
    for (Tally tally : tallies) {
      if (tally.any()) {
        sum.line = sum.any() ? Math.min(sum.line, tally.line) : tally.line;
        sum.count += tally.count;
      }
    }
    return sum;
  }
}
