package dev.pannier.shape;

import dev.pannier.values.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a target's configuration says about fields. Each name is as the user wrote it.
 *
 * @param mentioned the columns that rules use, which are typed even if the table leaves them out
 * @param reserved the names of columns that come from no field
 * @param existing the types of the columns that a user's own table came with
 */
public record FieldRules(
    Map<String, ColumnType> declared,
    List<String> select,
    List<String> exclude,
    Map<String, String> rename,
    List<String> key,
    @Nullable String unnest,
    NewColumns newColumns,
    Set<String> mentioned,
    Set<String> reserved,
    Map<String, ColumnType> existing) {}
