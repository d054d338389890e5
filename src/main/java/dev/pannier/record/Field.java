package dev.pannier.record;

import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a target has learned about one field. It is stored with the target's checkpoint.
 *
 * @param column its column's name
 * @param plainColumn that name before any `rename`
 * @param type null while the field has had no value
 * @param digits the most that any of its numbers had before the point
 * @param seenIn the extract that first had the field
 * @param typedIn the extract that first had a value for it, all of which decides the type
 */
public record Field(
    List<String> path,
    String column,
    String plainColumn,
    @Nullable ColumnType type,
    int digits,
    long seenIn,
    long typedIn) {
  private static final long NO_EXTRACT = Long.MAX_VALUE;

  public Field typedAs(Field other) {
    return new Field(path, column, plainColumn, other.type, other.digits, seenIn, other.typedIn);
  }

  /** Whether configuration means this field by a name. */
  public boolean isCalled(String written) {
    int closeness = Names.closeness(written, path);
    // Where two fields clash, a loose spelling means the one that got the plain name.
    return closeness == 3
        || written.equals(column)
        || written.equals(plainColumn)
        || (closeness > 0 && plainColumn.equals(Names.column(path)));
  }

  /** Whether the name means this field, or an object that it is nested in. */
  public boolean isWithin(String written) {
    return isCalled(written)
        || IntStream.range(1, path.size())
            .anyMatch(depth -> Names.closeness(written, path.subList(0, depth)) > 0);
  }

  /** The column that configuration means by a name, among these fields or else by itself. */
  public static String columnCalled(String written, List<Field> fields) {
    return called(written, fields).map(Field::column).orElseGet(() -> Names.column(written));
  }

  public static Optional<Field> called(String written, List<Field> fields) {
    return Stream.concat(
            fields.stream().filter(field -> field.column.equals(written)),
            fields.stream().filter(field -> field.isCalled(written)))
        .findFirst();
  }

  /** The same field, once all extracts that had it have been taken back. */
  public Field takenBack() {
    return firstSeenIn(NO_EXTRACT);
  }

  public boolean wasTakenBack() {
    return seenIn == NO_EXTRACT;
  }

  public Field firstSeenIn(long extract) {
    return new Field(path, column, plainColumn, type, digits, extract, typedIn);
  }
}
