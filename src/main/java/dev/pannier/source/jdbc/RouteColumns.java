package dev.pannier.source.jdbc;

import dev.pannier.shape.Aliases;
import dev.pannier.values.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a route has to say about how the columns that it reads are written. */
record RouteColumns(@Nullable String cursorField, Aliases aliases, Format1Values format1) {
  boolean isCursor(String column) {
    return cursorField != null && closeness(cursorField, column) > 0;
  }

  /** How closely a name in configuration means a column, directly or through an alias. */
  int closeness(String written, String column) {
    int direct = Names.closeness(written, List.of(column));
    int aliased = Names.closeness(written, List.of(aliases.fieldOf(column)));
    return direct > 0 ? direct + 1 : Math.min(aliased, 1);
  }
}
