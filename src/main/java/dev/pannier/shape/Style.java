package dev.pannier.shape;

/**
 * How one column of a file is written.
 *
 * @param content what the route's first file with values in the column showed it to hold. Later
 *     files inherit it, so that a key means the same in all of them
 * @param order of dates with slashes or dashes
 * @param dottedOrder of dates with dots
 */
public record Style(Content content, DateOrder order, DateOrder dottedOrder, DecimalMark mark) {
  public enum Content {
    UNKNOWN,
    TEXT,
    NUMBERS,
    DATES,
    FLAGS
  }

  /** Under UNKNOWN, only a date that can be read one way is read. */
  public enum DateOrder {
    UNKNOWN,
    DAY_FIRST,
    MONTH_FIRST
  }

  /** Under UNKNOWN, only a number that can be read one way is read. */
  public enum DecimalMark {
    UNKNOWN,
    POINT,
    COMMA
  }

  public static Style of(Content content) {
    return new Style(content, DateOrder.UNKNOWN, DateOrder.DAY_FIRST, DecimalMark.UNKNOWN);
  }

  public static Style of(DateOrder order, DecimalMark mark) {
    return new Style(Content.UNKNOWN, order, DateOrder.DAY_FIRST, mark);
  }
}
