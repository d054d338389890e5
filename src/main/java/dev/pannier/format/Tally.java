package dev.pannier.format;

/** How often something was seen in a column, and where first. */
final class Tally {
  private long count;
  private long line;

  void add(long where) {
    if (count++ == 0) {
      line = where;
    }
  }

  long count() {
    return count;
  }

  long line() {
    return line;
  }

  boolean any() {
    return count > 0;
  }

  /** All of the tallies as one. */
  static Tally of(Tally... tallies) {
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
