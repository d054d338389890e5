package dev.pannier.format.xlsx;

/** A rectangle of cells such as A2:C3, ends included. Lines count from 1 and columns from 0. */
record WorkbookRange(int top, int left, int bottom, int right) {
  private static final int LETTERS = 26;
  private static final int MAX_LETTERS = 3;

  static WorkbookRange parse(String written) {
    String plain = written.replace("$", "");
    String first = plain.substring(0, plain.contains(":") ? plain.indexOf(':') : plain.length());
    String last = plain.substring(plain.indexOf(':') + 1);
    return new WorkbookRange(
        Math.min(line(first), line(last)),
        Math.min(column(first), column(last)),
        Math.max(line(first), line(last)),
        Math.max(column(first), column(last)));
  }

  boolean hasColumn(int column) {
    return left <= column && column <= right;
  }

  static int column(String address) {
    int column = 0;
    for (int index = 0, end = letterCount(address); index < end; index++) {
      column = column * LETTERS + (address.charAt(index) & ~' ') - 'A' + 1;
    }
    return column - 1;
  }

  static int line(String address) {
    return WorkbookXml.index(address.substring(letterCount(address)));
  }

  static String letters(int column) {
    return (column < LETTERS ? "" : letters(column / LETTERS - 1))
        + (char) ('A' + column % LETTERS);
  }

  private static int letterCount(String address) {
    int count = 0;
    while (count < address.length() && isLetter(address.charAt(count))) {
      count++;
    }
    if (count == 0 || count > MAX_LETTERS) {
      throw WorkbookXml.damaged(null);
    }
    return count;
  }

  private static boolean isLetter(char character) {
    return (character >= 'A' && character <= 'Z') || (character >= 'a' && character <= 'z');
  }
}
