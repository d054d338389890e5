package dev.pannier.warehouse;

/**
 * A change to one column of a table.
 *
 * @param clause what follows the table's name in ALTER TABLE
 */
public record Alteration(String column, String clause) {
  public static Alteration drop(String column) {
    return new Alteration(column, "drop column " + Sql.quote(column));
  }

  public static Alteration retype(String column, String typeName, String value) {
    return new Alteration(
        column, "alter column %s type %s using %s".formatted(Sql.quote(column), typeName, value));
  }
}
