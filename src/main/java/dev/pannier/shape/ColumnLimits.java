package dev.pannier.shape;

import dev.pannier.values.Precision;
import java.util.List;
import java.util.Map;

/**
 * What an existing table allows its columns, beyond their types.
 *
 * @param frozen by path, the fields that must keep their known type, each with the reason
 * @param precisions by name, the columns of a user's own table that would round
 */
public record ColumnLimits(Map<List<String>, String> frozen, Map<String, Precision> precisions) {
  public static final ColumnLimits NONE = new ColumnLimits(Map.of(), Map.of());
}
